/** Typing reaches the disk this soon after it starts, and this often while it lasts. */
export const saveMs = 300
/** A save costs in step with the file's length, so each this many characters add a millisecond to the wait. */
const charactersPerMs = 5000
const mostYields = 4

export const saveMsFor = (length: number): number => saveMs + length / charactersPerMs

/** The next save of one file. Asking for another while one is due changes nothing. */
export class SaveTimer {
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly save: () => void,
    /** A change that the watcher has not reported yet may be only half written, so the save waits a little. */
    private readonly hasUnreportedChange: () => boolean,
  ) {}

  start(ms: number, yields = mostYields): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      if (yields > 0 && this.hasUnreportedChange()) this.start(saveMs, yields - 1)
      else this.save()
    }, ms).unref()
  }

  cancel(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }
}
