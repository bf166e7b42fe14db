// `wireroom_subshell COMMAND` runs a command where it cannot end the shell. The subshell then writes its folder,
// variables, aliases and functions to a file as commands, which the shell runs.
import { script } from './script.ts'

const subshell = script`
wireroom_subshell() {
  # Not local, since bash drops a function's variables before it runs the trap.
  __wireroom_code=$? __wireroom_file=$(command mktemp) || __wireroom_file=/dev/null
  (
    __wireroom_note
    # The braces keep all this out of the output of "set -x".
    trap '{ __wireroom_save; } 2>/dev/null' EXIT
    trap 'exit 130' INT
    __wireroom_command=$1
    shift
    # The command sees the last one's "$?".
    (exit "$__wireroom_code")
    eval "$__wireroom_command"
    { __wireroom_code=$?; set +eux; } 2>/dev/null
    # The command may have set a trap of its own.
    __wireroom_save
    exit "$__wireroom_code"
  )
  __wireroom_code=$?
  . "$__wireroom_file" 2>/dev/null
  [[ -f $__wireroom_file ]] && command rm -f "$__wireroom_file"
  return "$__wireroom_code"
}

__wireroom_save() {
  set +eux
  [[ -n $__wireroom_saved ]] || __wireroom_state >|"$__wireroom_file"
  __wireroom_saved=yes
} 2>/dev/null
`

export const bashSubshell = `${subshell}${script`
__wireroom_note() {
  __wireroom_variables=$(compgen -v) __wireroom_functions=$(compgen -A function) __wireroom_bodies=$(declare -f)
}

__wireroom_state() {
  local __wireroom_name __wireroom_now __wireroom_arrays=$'\n'$(compgen -A arrayvar)$'\n' IFS=$'\n'
  builtin printf 'builtin cd -- %q\n' "$PWD"
  umask -p
  __wireroom_now=$'\n'$(compgen -v)$'\n'
  for __wireroom_name in $__wireroom_variables $__wireroom_now; do
    case $__wireroom_name in
      __wireroom_* | _ | IFS | BASH | BASH_[!E]* | BASHPID | EPOCH* | RANDOM | SRANDOM | SECONDS | LINENO | HISTCMD) ;;
      FUNCNAME | PIPESTATUS | GROUPS | DIRSTACK | BASHOPTS | SHELLOPTS | UID | EUID | PPID | COLUMNS | LINES) ;;
      *) __wireroom_variable ;;
    esac
  done
  builtin printf 'export %s\n' $(compgen -e)
  # The bodies have had their aliases expanded already.
  builtin printf 'unalias -a\n'
  if [[ $(declare -f) != "$__wireroom_bodies" ]]; then
    builtin printf 'unset -f %q\n' $__wireroom_functions
    shopt -p extglob
    declare -f
  fi
  alias -p
  complete -p
}

__wireroom_variable() {
  if [[ $__wireroom_now != *$'\n'$__wireroom_name$'\n'* ]]; then
    builtin printf 'unset -v %s\n' "$__wireroom_name"
  elif [[ $__wireroom_arrays == *$'\n'$__wireroom_name$'\n'* ]]; then
    local __wireroom_array=$(declare -p "$__wireroom_name")
    builtin printf 'declare -g %s\n' "#{__wireroom_array#declare }"
  else
    # Unlike an assignment, this fails harmlessly on a read-only variable.
    builtin printf 'builtin printf -v %s %%s %q\n' "$__wireroom_name" "#{!__wireroom_name}"
  fi
}
`}`

export const zshSubshell = `${subshell}${script`
__wireroom_note() {
  emulate -L zsh
  __wireroom_describe
  typeset -gA __wireroom_before=("#{(@kv)__wireroom_variables}") __wireroom_functions=("#{(@kv)functions}")
  typeset -ga __wireroom_aliases=(#{(k)aliases})
}

# For each variable, the command that sets it.
__wireroom_describe() {
  typeset -gA __wireroom_variables=()
  local __wireroom_name __wireroom_type __wireroom_line __wireroom_items
  for __wireroom_name __wireroom_type in "#{(@kv)parameters}"; do
    case $__wireroom_name:$__wireroom_type in
      (__wireroom_* | _:* | *:undefined) continue ;;
      (*:scalar*export*) __wireroom_line="export $__wireroom_name=#{(qq)#{(P)__wireroom_name}}" ;;
      ((PS1|RPS1|FPATH):*) __wireroom_line="$__wireroom_name=#{(qq)#{(P)__wireroom_name}}" ;;
      (*:*special*) continue ;;
      (*:(array|association)*)
        __wireroom_items=("#{(@Pkv)__wireroom_name}")
        [[ $__wireroom_type == array* ]] && __wireroom_line=-ga || __wireroom_line=-gA
        __wireroom_line="typeset $__wireroom_line $__wireroom_name=(#{__wireroom_items:+#{(j: :)#{(@qq)__wireroom_items}}})"
        ;;
      (*) __wireroom_line="$__wireroom_name=#{(qq)#{(P)__wireroom_name}}" ;;
    esac
    __wireroom_variables[$__wireroom_name]=$__wireroom_line
  done
}

__wireroom_state() {
  emulate -L zsh
  local __wireroom_name __wireroom_line
  builtin printf 'builtin cd -q -- %q\numask %s\n' "$PWD" "$(umask)"
  __wireroom_describe
  for __wireroom_name in #{(k)__wireroom_before} #{(k)__wireroom_variables}; do
    __wireroom_line=#{__wireroom_variables[$__wireroom_name]-unset -v $__wireroom_name}
    # Outside "eval", one line that fails would end the file.
    [[ $__wireroom_line == "$__wireroom_before[$__wireroom_name]" ]] || builtin printf 'eval %q\n' "$__wireroom_line"
  done
  # The bodies have had their aliases expanded already.
  for __wireroom_name in $__wireroom_aliases; do builtin printf 'unalias -- %q\n' $__wireroom_name; done
  for __wireroom_name in #{(k)__wireroom_functions} #{(k)functions}; do
    if ((!#{+functions[$__wireroom_name]})); then
      builtin printf 'unset -f -- %q\n' $__wireroom_name
    elif [[ $functions[$__wireroom_name] != "$__wireroom_functions[$__wireroom_name]" ]]; then
      functions -- $__wireroom_name
    fi
  done
  alias -L
}
`}`
