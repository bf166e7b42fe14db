// biome-ignore-all lint/suspicious/noControlCharactersInRegex: keys are made of them

/** A paste, an escape sequence, or one character. */
const keys = /\x1b\[200~.*?\x1b\[201~|\x1b\[M...|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b.|./gsu
/** Mouse and focus reports, which nobody typed. */
const reports = /^(?:\x1b\[(?:<[\d;]*[Mm]|M...|[IO]))+$/s
/** Up, Down, Tab, Ctrl+N, P, R, V and Y, and Alt with any key: these can bring in text of any length. */
const recalls = /^(?:\x1b[[O][AB]|\x1b[^[O]|[\t\n\x0e\x10\x12\x16\x19])$/u
/** Left, Home, Ctrl+A and Ctrl+B, after which erasing no longer takes the whole line. */
const movesBack = /^(?:\x1b[[O][\d;]*[DH]|[\x01\x02])$/

export const isReport = (input: string): boolean => reports.test(input)

/**
 * Whether a line editor may hold unsent text, judged from keys alone. In doubt it says yes: a kind that can
 * see its prompt on the screen knows better.
 */
export class Draft {
  /** Characters in the line, or infinity when that cannot be known. */
  #length = 0
  #cursorAtEnd = true
  #lastKey = ''

  get exists(): boolean {
    return this.#length > 0
  }

  clear(): void {
    this.#length = 0
    this.#cursorAtEnd = true
  }

  follow(input: string): void {
    for (const [key] of input.matchAll(keys)) {
      // After a backslash, Enter goes on to another line.
      if (key === '\r' && this.#lastKey === '\\') this.#lose()
      else if (key === '\r' || key === '\x03') this.clear()
      else if (key === '\x15' && this.#cursorAtEnd) this.clear()
      else if (key === '\x7f' && this.#cursorAtEnd) this.#length = Math.max(0, this.#length - 1)
      else if (key.startsWith('\x1b[200~') || recalls.test(key)) this.#lose()
      else if (movesBack.test(key)) this.#cursorAtEnd = !this.exists
      else if (key >= ' ' && key !== '\x7f') this.#length++
      this.#lastKey = key
    }
  }

  #lose(): void {
    this.#length = Number.POSITIVE_INFINITY
    this.#cursorAtEnd = false
  }
}
