import { logFault } from '../logging/log.ts'

/** Work that runs one at a time. However often it is asked for meanwhile, it then runs once more. */
export class Chore {
  #last: Promise<void> = Promise.resolve()
  #isQueued = false
  #isFailing = false

  constructor(
    private readonly during: string,
    private readonly work: () => unknown,
  ) {}

  /** Resolves, in the order of asking, after a run that began after the asking. Never rejects. */
  readonly run = (): Promise<void> => {
    if (!this.#isQueued) this.#last = this.#last.then(() => this.#attempt())
    this.#isQueued = true
    return this.#last
  }

  async #attempt(): Promise<void> {
    this.#isQueued = false
    try {
      await this.work()
      this.#isFailing = false
    } catch (error) {
      // An outage is logged once, and not each second.
      if (!this.#isFailing) logFault(error, this.during)
      this.#isFailing = true
    }
  }
}
