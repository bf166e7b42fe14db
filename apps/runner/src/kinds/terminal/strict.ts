// A command that could end the shell would end everyone's jobs with it. So such a command gets a subshell.
import { quote } from '../../platform/system/commands.ts'
import type { Shell } from './shell.ts'

const setsExitOnError =
  /(?:^|[\s;&|{])(?:set\s+(?:[-+\w]+[ \t]+)*?(?:-[a-zA-Z]*e|-\w*o\s+err_?exit)|setopt\s[\w ]*err_?exit|shopt\s[-\w ]*errexit)/i

/** Finds these words where they are a command, and no argument. */
const asCommand = (words: string) =>
  new RegExp(
    String.raw`(?:^|[;&|{)\n])\s*(?:(?:if|then|elif|else|while|until|do|!|time|builtin|command|\w+=\S*)\s+)*(?:${words})`,
  )
const leaves = asCommand(String.raw`(?:exit|logout)(?![\w./=-])|exec\s+[^\d<>{&\s]`)
/** What these run cannot be seen in the command. */
const runsOtherCode = asCommand(String.raw`(?:source|\.|eval)\s`)
/** One line that starts with `exec`, or that ends with `exit` whatever happens, asks for just that. */
const meansToLeave = /^\s*exec\s.*$|^(?:.*;)?\s*(?:exit|logout)(?: +\d+)?\s*$/
const quoted = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs

const subshellNote =
  'This ran in a subshell, so that `set -e` or `exit` cannot end the shared shell. Its options ended with it.'

/** The command as it is typed, if it needs a subshell. The shell's integration carries back what it has changed. */
export function inSubshell(
  { job, marked, name }: Shell,
  command: string,
): { line: string; note?: string } | undefined {
  if (job || !/^(ba|z|da|k|a)?sh$/.test(name)) return undefined
  const bare = command.replace(quoted, '_')
  const line = marked ? `wireroom_subshell ${quote(command)}` : `(eval ${quote(command)})`
  if (setsExitOnError.test(command)) return { line, note: subshellNote }
  if (meansToLeave.test(bare)) return undefined
  if (leaves.test(bare)) return { line, note: subshellNote }
  // Without the integration, all that a file was sourced for would be lost.
  return marked && runsOtherCode.test(bare) ? { line } : undefined
}
