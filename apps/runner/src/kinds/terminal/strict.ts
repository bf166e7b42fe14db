// Under `set -e` a failing command ends the shell, and with it everyone's jobs. So such a command gets a subshell.
import { quote } from '../../providers/launching.ts'
import type { Shell } from './shell.ts'

const setsExitOnError =
  /(?:^|[\s;&|{])(?:set\s+(?:[-+\w]+[ \t]+)*?(?:-[a-zA-Z]*e|-\w*o\s+errexit)|setopt\s[\w ]*err_?exit)/i

export const subshellNote =
  'Because of `set -e` this ran in a subshell, so that a failure cannot end the shared shell. Its options ended with it.'

/** The command as it is typed, if it needs a subshell. The shell's integration carries its folder and exports back. */
export function inSubshell({ job, marked, name }: Shell, command: string): string | undefined {
  if (job || !/^(ba|z|da|k|a)?sh$/.test(name) || !setsExitOnError.test(command)) return undefined
  return marked ? `wireroom_subshell ${quote(command)}` : `(eval ${quote(command)})`
}
