import { checkVariableName, hazardOf } from '@wireroom/rules'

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
