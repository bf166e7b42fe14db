import { checkVariableName } from '@wireroom/rules'

const neededByShell =
  /^(PATH|HOME|PWD|OLDPWD|SHELL|USER|LOGNAME|IFS|PS[0-4]|CDPATH|TMPDIR|TZ|LANG|LC_ALL|EDITOR|PAGER)$/
const loadsCode =
  /^(ENV|BASH_ENV|ZDOTDIR|PROMPT_COMMAND|(LD|DYLD)_\w+|NODE_(OPTIONS|PATH)|PYTHON(PATH|HOME|STARTUP))$/

/** What goes wrong if a wire takes this name, for the names that shells and programs give a meaning of their own. */
export function hazardOf(name: string): string | undefined {
  if (neededByShell.test(name))
    return `The shell needs its own ${name}. With a file's path there, commands may stop working.`
  return loadsCode.test(name)
    ? `Programs load code from what ${name} names, so this file may be run.`
    : undefined
}

/** A valid, free name for a file's path: `db/check.sql` gives `CHECK_SQL`. */
export function suggestVariable(path: string, taken: { has(name: string): boolean }): string {
  const file = path.split('/').at(-1) ?? ''
  const plain = file.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase()
  const words = plain.slice(0, 64).match(/[A-Z0-9]+/g) ?? ['SOURCE']
  // One word alone could be PATH or HOME, which the shell needs.
  const name = words.length > 1 ? words.join('_') : `${words[0]}_FILE`
  const stem = checkVariableName(name) || hazardOf(name) ? `FILE_${name}` : name
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? stem : `${stem}_${count}`
    if (!taken.has(candidate)) return candidate
  }
}
