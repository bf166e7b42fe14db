import { showHidden } from '../../ui/controls/show-hidden.ts'

/** Spells out what would make a diff look other than it is, such as a change of line ends alone. */
export function readable(diff: string): string {
  const lines = diff.split('\n').filter((line) => /^[-+ ]/.test(line))
  const isMixed = new Set(lines.map((line) => line.endsWith('\r'))).size > 1
  return showHidden(isMixed ? diff.replaceAll('\r\n', '␍\n') : diff)
}
