import { bodyOf } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { asEdited } from '../../services/files/text-file.ts'
import { titleKeyOf } from './front-matter.ts'

/** Fenced code and comments, which are passed over, or a heading in either of its forms. */
const headings =
  /^ {0,3}(?<fence>`{3,}|~{3,})[\s\S]*?(?:\n {0,3}\k<fence>|(?![\s\S]))|<!--[\s\S]*?(?:-->|(?![\s\S]))|^ {0,3}(?<level>#{1,6})[ \t]+(?<atx>.*)$|^(?<setext>\S.*)\n {0,3}(?<line>=+|-+)[ \t]*$/dgm

const headingOf = (title: string): string => title.replace(/\s+/g, ' ').trim()

/** What a new Specification's file holds, before its front matter is added. */
export const firstText = (title: string, body?: string): string => asEdited(body ?? `# ${headingOf(title)}\n`)

/** A file's titles, as they are written. */
export interface Titles {
  /** The value of `title` in the front matter. */
  key?: string
  heading?: string
}

/** What may stand above a title: comments, code, HTML, badges, link targets and MDX's imports. */
const decoration =
  /<!--[\s\S]*?-->|^ {0,3}(`{3,}|~{3,})[\s\S]*?\n {0,3}\1|^[ \t]*(<|\[?!\[|\[[^\]\n]*\]:|import |export ).*/gm
/** A notice above a title is no longer than this. */
const mostLinesAbove = 5

function* headingsIn(body: string) {
  for (const { 0: whole, index, groups = {}, indices } of body.matchAll(headings)) {
    const [from, to = 0] = indices?.groups?.atx ?? indices?.groups?.setext ?? []
    const isFirstLevel = groups.level === '#' || groups.line?.startsWith('=') === true
    if (from !== undefined) yield { from, to, start: index, end: index + whole.length, isFirstLevel }
  }
}

/**
 * The heading that is the file's title, and no section's: its first one, if that is of the first level. Beside a
 * `title` in the front matter, it must also say the same. Below other text, it must be the only one of its level.
 */
function titleHeadingIn(text: string, key: { value: unknown } | undefined) {
  const body = bodyOf(text)
  const [first, ...others] = headingsIn(body)
  if (!first?.isFirstLevel) return undefined
  const [above, source] = [body.slice(0, first.start), body.slice(first.from, first.to)]
  const linesAbove = above
    .replace(decoration, '')
    .split('\n')
    .filter((line) => line.trim()).length
  const mostAbove = others.some(({ isFirstLevel }) => isFirstLevel) ? 0 : mostLinesAbove
  const isTitle = key
    ? headingOf(source.replace(/ #+\s*$/, '')) === headingOf(String(key.value))
    : linesAbove <= mostAbove && !/<h1\b/i.test(above)
  if (!isTitle) return undefined
  const offset = text.length - body.length
  const { from, to, start, end } = first
  return { source, from: offset + from, to: offset + to, start: offset + start, end: offset + end }
}

export function titlesOf(text: string): Titles | Refusal {
  const key = titleKeyOf(text)
  return isRefusal(key) ? key : { key: key?.source, heading: titleHeadingIn(text, key)?.source }
}

/** Changes the `title` in the front matter and the title's heading. A file with neither gets a heading. */
export const retitle = (text: string, title: string): string | Refusal =>
  withTitles(text, { key: JSON.stringify(title), heading: headingOf(title) })

/** Without `heading`, one that a rename has added is taken out again. */
export function withTitles(text: string, titles: Titles): string | Refusal {
  const key = titleKeyOf(text)
  if (isRefusal(key)) return key
  const heading = titleHeadingIn(text, key)
  const oldBody = bodyOf(text)
  const headLength = text.length - oldBody.length
  let body = oldBody
  if (heading && titles.heading !== undefined)
    body = text.slice(headLength, heading.from) + titles.heading + text.slice(heading.to)
  else if (heading?.start === headLength && !key && titles.key === undefined)
    body = text.slice(heading.end).replace(/^\n\n?/, '')
  else if (!heading && !key && titles.heading !== undefined)
    body = `# ${titles.heading}\n${body && '\n'}${body}`

  const keyed = key && titles.key !== undefined ? key.with(titles.key) : text
  if (isRefusal(keyed)) return keyed
  const head = keyed.slice(0, keyed.length - oldBody.length)
  return (body === '' ? head : closed(head)) + body
}

/** Front matter that ends its file may lack the line end that a body needs before it. */
export const closed = (head: string): string => (head === '' || head.endsWith('\n') ? head : `${head}\n`)
