import { EventEmitter } from 'node:events'
import { limits } from '@wireroom/graph'
import type { Grid, TypedMark } from '@wireroom/protocol'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import xterm, { type IMarker, type Terminal } from '@xterm/headless'
import { wholeLength } from './escapes.ts'
import { followModes, plainModes } from './modes.ts'
import { Serializer } from './serializer.ts'

interface ScreenEvents {
  /** Just before it is parsed. It never ends inside an escape sequence. */
  output: [text: string]
  /** Just after output was parsed. */
  change: []
  /** The answer to one of the program's queries. */
  reply: [text: string]
  /** The program was just sent Ctrl+C, and someone is waiting to see what it does. */
  interrupt: []
  title: [title: string]
  resize: [grid: Grid]
  mark: [mark: TypedMark]
}

/** Viewers have themes of their own, so programs are told of the dark one: text, background and cursor. */
const colours = { 10: 'e8e8/e9e9/ecec', 11: '1818/1919/1c1c', 12: 'e8e8/e9e9/ecec' }

/** A Node's terminal, as a headless xterm. It outlives the Node's sessions, and viewers only copy it. */
export class Screen extends EventEmitter<ScreenEvents> {
  readonly terminal: Terminal
  title = ''
  /** How many characters it has taken. */
  offset = 0

  readonly #serializer: Serializer
  readonly #modes: () => string
  readonly #marks = new Map<IMarker, string>()
  #unfinished = ''
  /** The visible rows as last drawn, until they change. In a flood every viewer asks for them. */
  #frame: string | undefined

  constructor(grid: Grid) {
    super()
    this.setMaxListeners(0)
    const options = { scrollback: limits.scrollbackLines, allowProposedApi: true, logLevel: 'off' } as const
    const terminal = new xterm.Terminal({ ...grid, ...options })
    this.terminal = terminal
    this.#serializer = new Serializer(terminal)
    terminal.loadAddon(new Unicode11Addon())
    terminal.unicode.activeVersion = '11'
    this.#modes = followModes(terminal)

    terminal.onData((text) => text && this.emit('reply', text))
    terminal.onTitleChange((title) => {
      this.title = title
      this.emit('title', title)
    })
    for (const [code, colour] of Object.entries(colours)) {
      terminal.parser.registerOscHandler(
        Number(code),
        (data) => data === '?' && this.emit('reply', `\x1b]${code};rgb:${colour}\x1b\\`),
      )
    }
  }

  get grid(): Grid {
    return { cols: this.terminal.cols, rows: this.terminal.rows }
  }

  get cursorShown(): boolean {
    return !this.#modes().includes('\x1b[?25l')
  }

  /** Parses at once. The PTY is not read meanwhile, so a flood waits in its program and not in our memory. */
  write(chunk: string): void {
    const joined = this.#unfinished + chunk
    const text = joined.slice(0, wholeLength(joined))
    this.#unfinished = joined.slice(text.length)
    if (!text) return
    this.offset += text.length
    this.emit('output', text)
    // xterm queues a write behind a timer, except the first one after a key. This is an empty key.
    this.terminal.input('', true)
    this.terminal.write(text)
    this.#frame = undefined
    this.emit('change')
  }

  resize(grid: Grid): void {
    if (grid.cols === this.terminal.cols && grid.rows === this.terminal.rows) return
    this.terminal.resize(grid.cols, grid.rows)
    this.#frame = undefined
    this.emit('resize', grid)
  }

  /** Readies the screen for a new program, below what the last one left or with that scrolled away. */
  turnPage(blank: boolean): void {
    this.#unfinished = ''
    this.title = ''
    if (this.offset === 0) return
    this.write(plainModes)
    const { baseY, length } = this.terminal.buffer.active
    let used = length - baseY
    while (used > 0 && !this.#row(baseY + used - 1)) used--
    const rule = `\x1b[${used}H\r\n\x1b[2m${'─'.repeat(3)} restarted ${'─'.repeat(3)}\x1b[m\r\n`
    this.write(blank ? `${rule}${'\n'.repeat(this.terminal.rows - 1)}\x1b[H` : rule)
  }

  /** Notes who is typing on the cursor's line. */
  mark(by: string): void {
    const marker = this.terminal.buffer.active.type === 'normal' && this.terminal.registerMarker()
    if (!marker) return
    for (const each of this.#marks.keys()) if (each.line === marker.line) each.dispose()
    this.#marks.set(marker, by)
    marker.onDispose(() => this.#marks.delete(marker))
    this.emit('mark', { above: 0, by })
  }

  /** What brings a blank terminal of the same grid to this state, with that many lines of scrollback. */
  snapshot(scrollback: number): { data: string; marks: TypedMark[]; partial: boolean } {
    const { active, normal } = this.terminal.buffer
    const marks = [...(active === normal ? this.#marks : [])]
      .filter(([{ line }]) => line >= normal.baseY - scrollback)
      .map(([{ line }, by]) => ({ above: normal.baseY + normal.cursorY - line, by }))
    const draw = () => this.#serializer.serialize(scrollback) + this.#modes()
    if (scrollback === 0) this.#frame ??= draw()
    return { data: (scrollback === 0 && this.#frame) || draw(), marks, partial: normal.baseY > scrollback }
  }

  /** What is worth keeping for the next session: text and colours, and no modes. */
  history(): string {
    return this.#serializer.serialize(limits.scrollbackLines, { excludeAltBuffer: true, excludeModes: true })
  }

  /** The visible rows, one line each. */
  text(): string {
    const { baseY } = this.terminal.buffer.active
    const rows = Array.from({ length: this.terminal.rows }, (_, row) => this.#row(baseY + row).trimEnd())
    return rows.join('\n').trimEnd()
  }

  /** The buffer from a row and column on, with wrapped rows joined into the lines that the program wrote. */
  lines(from = { row: 0, column: 0 }): string[] {
    const buffer = this.terminal.buffer.active
    let text = ''
    for (let row = from.row; row < buffer.length; row++) {
      text += this.#row(row, row === from.row ? from.column : 0)
      if (!buffer.getLine(row + 1)?.isWrapped) text += '\n'
    }
    return text
      .trimEnd()
      .split('\n')
      .map((line) => line.trimEnd())
  }

  /** The cursor's row, up to the cursor. */
  beforeCursor(): string {
    const { baseY, cursorY, cursorX } = this.terminal.buffer.active
    return this.terminal.buffer.active.getLine(baseY + cursorY)?.translateToString(false, 0, cursorX) ?? ''
  }

  dispose(): void {
    this.removeAllListeners()
    this.terminal.dispose()
  }

  #row(row: number, column = 0): string {
    return this.terminal.buffer.active.getLine(row)?.translateToString(true, column) ?? ''
  }
}
