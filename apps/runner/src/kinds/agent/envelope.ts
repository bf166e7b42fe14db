// How a prompt from elsewhere is typed into a CLI, so that it arrives as text and as nothing else.

import { randomId } from '@wireroom/graph'
import { clip } from '@wireroom/rules'

const longestTask = 160
const controlPictures = 0x2400

export interface Envelope {
  /** Tells this prompt in the CLI's hook, whatever the CLI wraps around it. */
  id: string
  text: string
}

/**
 * The first line keeps a leading `!` or `/` from running as a command, and the last keeps a trailing backslash or
 * `@word` from swallowing the Enter. `mention` matches each `@` that would attach a file.
 */
export function envelope(sender: string, message: string, mention?: RegExp): Envelope {
  const id = randomId()
  const plain = `From ${oneLine(sender)}:\n${message}`
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, picture)
  const body = mention ? plain.replace(mention, '\\@') : plain
  const remark = body === plain ? '' : ' Wireroom put a backslash before at signs.'
  return { id, text: `${body}\n(End of message ${id}.${remark})` }
}

/** A prompt in one line, for the card. */
export function taskOf(prompt: string): string {
  const bare = prompt.replace(/<\/?pasted_content[^>]*>|\(End of message \w+\.[^)]*\)/g, ' ')
  const start = oneLine(bare.trimStart().slice(0, 10 * longestTask))
  // A peer's message says in brackets how to answer it, which would crowd out the task itself.
  return clip(start.replace(/^(From the Coding Agent ".*?"[^():]*) \([^()]*\):/, '$1:'), longestTask)
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim()
}

function picture(control: string): string {
  const code = control.charCodeAt(0)
  return code < 0x20 ? String.fromCharCode(controlPictures + code) : `\\x${code.toString(16)}`
}
