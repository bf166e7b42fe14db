import type { IBufferCell, IBufferLine } from '@xterm/headless'

/** `base` is 30 for the text and 40 for its background. */
function colour(base: number, isRgb: boolean, isPalette: boolean, value: number): number[] {
  if (isRgb) return [base + 8, 2, value >> 16, (value >> 8) & 255, value & 255]
  if (!isPalette) return []
  return value < 16 ? [base + (value < 8 ? value : value + 52)] : [base + 8, 5, value]
}

function styleOf(cell: IBufferCell): string {
  const codes = [
    ...[cell.isBold() && 1, cell.isDim() && 2, cell.isItalic() && 3, cell.isUnderline() && 4],
    ...[cell.isInverse() && 7, cell.isInvisible() && 8, cell.isStrikethrough() && 9],
  ].filter(Boolean)
  const text = colour(30, cell.isFgRGB(), cell.isFgPalette(), cell.getFgColor())
  const background = colour(40, cell.isBgRGB(), cell.isBgPalette(), cell.getBgColor())
  return `\x1b[${[0, ...codes, ...text, ...background].join(';')}m`
}

/** What draws the columns of a row from `left` up to `right`. */
export function drawRow(line: IBufferLine | undefined, left: number, right: number): string {
  let [drawn, style] = ['', '']
  for (let x = left; x < right; x++) {
    const cell = line?.getCell(x)
    if (!cell || x + cell.getWidth() > right) break
    // The second half of a wide character.
    if (cell.getWidth() === 0 && x > left) continue
    const next = styleOf(cell)
    drawn += (next === style ? '' : next) + (cell.getChars() || ' ')
    style = next
  }
  return drawn
}
