import { SerializeAddon } from '@xterm/addon-serialize'
import type { IMarker, Terminal } from '@xterm/headless'

const pageRows = 50

/**
 * Turns a terminal into the output that would draw it. Scrollback goes a page at a time, and each page only
 * once: xterm's addon takes a tenth of a second over 10,000 rows, and leaves 25 MB of strings in the old heap.
 */
export class Serializer {
  readonly #addon = new SerializeAddon()
  /** By the number of their first row, which stays the same as older rows are dropped. */
  readonly #pages = new Map<number, Buffer>()
  /** A row of the scrollback and its number. xterm moves the marker, and disposes of it with the row. */
  #anchor: { marker: IMarker; number: number } | undefined

  constructor(private readonly terminal: Terminal) {
    terminal.loadAddon(this.#addon)
    // Reflowing and a full reset are the only changes to rows that have left the screen.
    terminal.onResize(() => this.#anchor?.marker.dispose())
    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      this.#anchor?.marker.dispose()
      return false
    })
  }

  serialize(scrollback: number, options?: { excludeAltBuffer: boolean; excludeModes: boolean }): string {
    const { baseY } = this.terminal.buffer.normal
    const dropped = this.#countDropped()
    const first = Math.max(0, baseY - scrollback)
    const pages: Buffer[] = []
    let start = first
    const firstEnd = first + pageRows - ((first + dropped) % pageRows)
    for (let end = firstEnd; end + this.terminal.rows < baseY; end += pageRows) {
      if (!this.#canBeginPage(end)) continue
      const page = this.#pages.get(start + dropped) ?? this.#page(start, end)
      // The first begins wherever this caller's scrollback does.
      if (start > first) this.#pages.set(start + dropped, page)
      pages.push(page)
      start = end
    }
    return Buffer.concat(pages).toString() + this.#addon.serialize({ ...options, scrollback: baseY - start })
  }

  #page(start: number, end: number): Buffer {
    const only = { excludeAltBuffer: true, excludeModes: true }
    return Buffer.from(`${this.#addon.serialize({ range: { start, end: end - 1 }, ...only })}\x1b[m\r\n`)
  }

  /**
   * The addon guesses which background a new row has. It takes a page's first screenful not to scroll, and
   * until a colour changes it goes by the buffer's first cell. Among plain backgrounds no guess can be wrong.
   */
  #canBeginPage(row: number): boolean {
    const { cols, rows, buffer } = this.terminal
    const isPlain = (y: number, x: number) => buffer.normal.getLine(y)?.getCell(x)?.isBgDefault()
    for (let y = row - 1; y <= row + rows; y++) if (!isPlain(y, cols - 1)) return false
    return !!isPlain(0, 0) && !buffer.normal.getLine(row)?.isWrapped
  }

  /** How many rows have gone off the top since the numbering began. Their pages are forgotten. */
  #countDropped(): number {
    const anchor = this.#anchor?.marker.isDisposed ? undefined : this.#anchor
    const dropped = anchor ? anchor.number - anchor.marker.line : 0
    for (const number of this.#pages.keys()) if (!anchor || number < dropped) this.#pages.delete(number)

    const { type, baseY, cursorY } = this.terminal.buffer.active
    const marker = type === 'normal' && baseY > 0 && this.terminal.registerMarker(-cursorY - 1)
    if (marker) {
      anchor?.marker.dispose()
      this.#anchor = { marker, number: marker.line + dropped }
    }
    return dropped
  }
}
