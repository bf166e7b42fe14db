import type { Terminal } from '@xterm/xterm'

export interface Matches {
  count: number
  /** Of the selected match, counted from 1 at the top. */
  position?: number
}

/** Counts as xterm's search finds: in any case, and across wrapped rows. Its own count stops at 1,000. */
export function countMatches(
  terminal: Pick<Terminal, 'buffer' | 'getSelectionPosition'>,
  term: string,
): Matches {
  if (!term) return { count: 0 }
  const buffer = terminal.buffer.active
  const selected = terminal.getSelectionPosition()?.start
  let text = ''
  let selectedAt: number | undefined
  for (let y = 0; y < buffer.length; y++) {
    const row = buffer.getLine(y)
    if (!row) continue
    if (!row.isWrapped) text += '\n'
    if (y === selected?.y)
      selectedAt = text.length + row.translateToString(false, 0, selected.x).toLowerCase().length
    text += row.translateToString(true).toLowerCase()
  }

  const matches: Matches = { count: 0 }
  const wanted = term.toLowerCase()
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    matches.count++
    if (at === selectedAt) matches.position = matches.count
  }
  return matches
}
