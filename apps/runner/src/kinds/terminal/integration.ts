// Makes bash and zsh report their prompts, commands and folder (OSC 133), after the user's own files have run.
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Environment } from '../../platform/system/environment.ts'
import { script } from './script.ts'
import { bashSubshell, zshSubshell } from './subshell.ts'

/**
 * A mark is `ESC ] 133 ; TYPE ; KEY [; DETAIL] BEL`. The key is the session's own, so that a mark in a file
 * or from another machine's shell is not taken for one.
 */
export const marks = {
  promptEnd: 'B',
  continuation: 'P',
  commandStart: 'C',
  commandEnd: 'D',
  folder: 'F',
} as const

/** How a mark starts in the program's output. */
export const markOpening = (type: string, key: string): string => `\x1b]133;${type};${key}`

const bashrc = script`
__wireroom_key=$WIREROOM_SHELL_KEY
unset WIREROOM_SHELL_KEY
[[ -r ~/.bashrc ]] && . ~/.bashrc

__wireroom_end() {
  local code=$?
  # A file that was sourced may have left it on, and the next failure would end the shell.
  set +e
  builtin printf '\e]133;D;%s;%s\a' "$__wireroom_key" "$code"
  return "$code"
}

# Themes rebuild the prompts each time, so the marks are put back each time.
__wireroom_prompt() {
  __wireroom_end
  local code=$? b="\[\e]133;B;$__wireroom_key\a\]" p="\[\e]133;P;$__wireroom_key\a\]"
  local c="\e]133;C;$__wireroom_key\a"
  PS1=#{PS1//"$b"}$b PS2=#{PS2//"$p"}$p PS0=#{PS0-}
  PS0=#{PS0//"$c"}$c
  builtin printf '\e]133;F;%s;%s\a' "$__wireroom_key" "#{PWD//[[:cntrl:]]/?}"
  # A shell started from this one must not speak with its key.
  export -n PS0 PS1 PS2 PROMPT_COMMAND
  return "$code"
}

PROMPT_COMMAND=__wireroom_end$'\n'#{PROMPT_COMMAND-}
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  # An element of its own survives a later assignment, as when ~/.bashrc is read again.
  PROMPT_COMMAND[1000]=__wireroom_prompt
else
  PROMPT_COMMAND+=$'\n'__wireroom_prompt
fi
`

const zshenv = script`
__wireroom_key=$WIREROOM_SHELL_KEY __wireroom_folder=$ZDOTDIR
if [[ -n $WIREROOM_ZDOTDIR ]]; then ZDOTDIR=$WIREROOM_ZDOTDIR; else unset ZDOTDIR; fi
unset WIREROOM_SHELL_KEY WIREROOM_ZDOTDIR
[[ -r #{ZDOTDIR:-$HOME}/.zshenv ]] && source "#{ZDOTDIR:-$HOME}/.zshenv"
__wireroom_zdotdir=#{ZDOTDIR-} ZDOTDIR=$__wireroom_folder
`

const zshrc = script`
if [[ -n $__wireroom_zdotdir ]]; then ZDOTDIR=$__wireroom_zdotdir; else unset ZDOTDIR; fi
# The system's zshrc may have put the history beside this file.
[[ #{HISTFILE-} == $__wireroom_folder/* ]] && HISTFILE=#{ZDOTDIR:-$HOME}/#{HISTFILE:t}
unset __wireroom_zdotdir __wireroom_folder
[[ -r #{ZDOTDIR:-$HOME}/.zshrc ]] && source "#{ZDOTDIR:-$HOME}/.zshrc"

# A file that was sourced may have left "set -e" on, and the next failure would end the shell.
__wireroom_end() { builtin printf '\e]133;D;%s;%s\a' "$__wireroom_key" "$?"; set +e }
__wireroom_start() { builtin printf '\e]133;C;%s;%s\a' "$__wireroom_key" "#{#{1:0:200}//[[:cntrl:]]/ }" }

# Themes rebuild the prompts each time, so the marks are put back each time.
__wireroom_prompt() {
  local b=$'%{\e]133;B;'$__wireroom_key$'\a%}' p=$'%{\e]133;P;'$__wireroom_key$'\a%}'
  local d=$'%{\e]133;D;'$__wireroom_key$';%?\a%}'
  PS1=#{PS1//"$b"}$b PS2=#{PS2//"$p"}$p
  # zsh flags a last line with no newline before any hook runs, and that flag is not the command's output.
  PROMPT_EOL_MARK=$d#{#{PROMPT_EOL_MARK-%B%S%#%s%b}//"$d"}
  typeset -g +x PS1 PS2 PROMPT_EOL_MARK
  builtin printf '\e]133;F;%s;%s\a' "$__wireroom_key" "#{PWD//[[:cntrl:]]/?}"
}

precmd_functions=(__wireroom_end $precmd_functions __wireroom_prompt)
preexec_functions+=(__wireroom_start)
`

export function writeIntegration(folder: string): void {
  mkdirSync(folder, { recursive: true })
  for (const [name, text] of Object.entries({
    bashrc: bashrc + bashSubshell,
    '.zshenv': zshenv,
    '.zshrc': zshrc + zshSubshell,
  })) {
    writeFileSync(join(folder, name), text)
  }
}

/** How to start a shell so that it reads the files in `folder`. Nothing for a shell that has no integration. */
export function integrate(
  shell: string,
  env: Environment,
  { folder, key }: { folder: string; key: string },
): { args: string[]; env: Environment } | undefined {
  const keyed = { ...env, WIREROOM_SHELL_KEY: key }
  const name = basename(shell)
  if (name === 'bash') return { args: ['--init-file', join(folder, 'bashrc'), '-i'], env: keyed }
  if (name !== 'zsh') return undefined
  return { args: ['-i'], env: { ...keyed, ZDOTDIR: folder, WIREROOM_ZDOTDIR: env.ZDOTDIR ?? '' } }
}
