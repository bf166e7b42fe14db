import { type NewDraft, replaceDraft } from './file-drafts.ts'

/** A draft holds the whole text, so each this many characters add a millisecond between two writes. */
const charactersPerMs = 5000

/** Keeps one open file's stored draft up to date, one write at a time. */
export class DraftKeeper {
  /** False while closing the page would lose something. */
  isCurrent = true
  /** What to store next. It answers undefined once there is nothing to keep. */
  #next: (() => NewDraft | undefined) | undefined
  #isWriting = false

  constructor(private key?: string) {}

  async keep(draft: () => NewDraft | undefined): Promise<void> {
    this.#next = draft
    this.isCurrent = false
    if (this.#isWriting) return
    this.#isWriting = true
    while (this.#next) {
      const next = this.#next()
      this.#next = undefined
      try {
        if (next || this.key) this.key = await replaceDraft(this.key, next)
        this.isCurrent = this.#next === undefined
      } catch {
        // The browser refuses storage, or is full. The page asks before it closes.
      }
      const pauseMs = Math.floor((next?.copy.state.length ?? 0) / charactersPerMs)
      if (pauseMs > 0) await new Promise((resolve) => setTimeout(resolve, pauseMs))
    }
    this.#isWriting = false
  }
}
