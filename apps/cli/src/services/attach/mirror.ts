import type { WriteStream } from 'node:tty'
import type { ScreenItem } from '@wireroom/protocol'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import xterm from '@xterm/headless'
import { drawRow } from './rows.ts'

const cursorMode = 25
const mode = (number: number, on: boolean) => `\x1b[?${number}${on ? 'h' : 'l'}`
/** The alternate screen, without wrapping. */
const enter = mode(1049, true) + mode(7, false)
const leave = `\x1b[0m${mode(1, false)}${mode(2004, false)}${mode(7, true)}${mode(1049, false)}${mode(cursorMode, true)}`

/**
 * Shows a Node's screen in a terminal of any size. The Node owns its grid, so its output is played into a copy
 * of that grid, and only the copy's cells are drawn. No escape sequence of the program's gets through.
 */
export class Mirror {
  readonly #copy = new xterm.Terminal({ scrollback: 0, allowProposedApi: true, logLevel: 'off' })
  #drawn: string[] = []
  #cursorShown = true
  #status = ''
  #closed = false

  constructor(private readonly output: WriteStream) {
    this.#copy.loadAddon(new Unicode11Addon())
    this.#copy.unicode.activeVersion = '11'
    for (const final of ['h', 'l']) {
      this.#copy.parser.registerCsiHandler({ prefix: '?', final }, (params) => {
        if (params.includes(cursorMode)) this.#cursorShown = final === 'h'
        return false
      })
    }
    this.#copy.onWriteParsed(() => this.#draw())
    output.on('resize', () => {
      this.#drawn = []
      this.#draw()
    })
    output.write(enter)
  }

  /** Resolves once the item is taken in. */
  show(item: ScreenItem): Promise<void> {
    this.#copy.write('', () => {
      if (item.type === 'paint') {
        this.#copy.reset()
        this.#cursorShown = true
      }
      if ('cols' in item) this.#copy.resize(item.cols, item.rows)
    })
    return new Promise((taken) => this.#copy.write('data' in item ? item.data : '', taken))
  }

  /** The text of the last row. */
  say(status: string): void {
    if (status === this.#status) return
    this.#status = status
    this.#draw()
  }

  close(): void {
    if (!this.#closed) this.output.write(leave)
    this.#closed = true
  }

  #draw(): void {
    if (this.#closed) return
    const { buffer, modes } = this.#copy
    const { cursorX, cursorY, baseY } = buffer.active
    const [width, height] = [this.output.columns || 80, Math.max((this.output.rows || 24) - 1, 1)]
    // In a terminal that is too small, the part with the cursor is shown.
    const [left, top] = [Math.max(cursorX + 1 - width, 0), Math.max(cursorY + 1 - height, 0)]
    const rows = Array.from({ length: height }, (_, y) =>
      drawRow(
        top + y < this.#copy.rows ? buffer.active.getLine(baseY + top + y) : undefined,
        left,
        left + width,
      ),
    )
    rows.push(
      `\x1b[7m${` ${this.#status}`
        .replace(/\p{Cc}/gu, ' ')
        .slice(0, width)
        .padEnd(width)}`,
    )
    const changed = rows.map((row, y) => (row === this.#drawn[y] ? '' : `\x1b[${y + 1}H\x1b[0m\x1b[K${row}`))
    this.#drawn = rows
    this.output.write(
      [
        mode(cursorMode, false),
        ...changed,
        // These two change what the keyboard sends.
        mode(1, modes.applicationCursorKeysMode),
        mode(2004, modes.bracketedPasteMode),
        `\x1b[${cursorY - top + 1};${cursorX - left + 1}H`,
        mode(cursorMode, this.#cursorShown),
      ].join(''),
    )
  }
}
