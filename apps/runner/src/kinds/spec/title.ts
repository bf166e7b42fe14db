import { bodyOf } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { asEdited } from '../../files/text-file.ts'
import { retitleFrontMatter } from './front-matter.ts'

/** Fenced code and comments, which are passed over, or a first-level heading in either of its forms. */
const headings =
  /^ {0,3}(?<fence>`{3,}|~{3,})[\s\S]*?(?:\n {0,3}\k<fence>|(?![\s\S]))|<!--[\s\S]*?(?:-->|(?![\s\S]))|^ {0,3}#[ \t]+(?<atx>.*)$|^(?<setext>\S.*)\n {0,3}=+[ \t]*$/dgm

const headingOf = (title: string): string => title.replace(/\s+/g, ' ').trim()

/** What a new Specification's file holds, before its front matter is added. */
export const firstText = (title: string, body?: string): string => asEdited(body ?? `# ${headingOf(title)}\n`)

/** Changes the `title` in the front matter and the first heading. A file with neither gets a heading. */
export function retitle(text: string, title: string): string | Refusal {
  const body = bodyOf(text)
  const head = text.slice(0, text.length - body.length)
  const newHead = head === '' ? head : retitleFrontMatter(head, title)
  if (isRefusal(newHead)) return newHead

  for (const { indices } of body.matchAll(headings)) {
    const [from, to] = indices?.groups?.atx ?? indices?.groups?.setext ?? []
    if (from !== undefined) return newHead + body.slice(0, from) + headingOf(title) + body.slice(to)
  }
  if (/^ *title:/m.test(head)) return newHead + body
  return `${closed(head)}# ${headingOf(title)}\n${body && '\n'}${body}`
}

/** Front matter that ends its file may lack the line end that a body needs before it. */
export const closed = (head: string): string => (head === '' || head.endsWith('\n') ? head : `${head}\n`)
