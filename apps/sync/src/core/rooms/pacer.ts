/** Thirty sends a second still draw a smooth drag. */
const longestRestMs = 33

/** Each reader costs a system call for each send. One person, their runner and a guest never wait for a timer. */
const restMsFor = (readers: number) => Math.min(longestRestMs, readers - 3)

/** Sends an item at once when idle, and then rests. Those that come during the rest go together at its end. */
export class Pacer<Item> {
  #waiting: Item[] = []
  /** Set during a rest: who waits for its end. */
  #sleepers: (() => void)[] | undefined

  constructor(
    private readonly readers: () => number,
    private readonly send: (items: Item[]) => void,
  ) {}

  push(item: Item): void {
    this.#waiting.push(item)
    if (!this.#sleepers) this.#tick()
  }

  flush(): void {
    if (this.#waiting.length > 0) this.send(this.#waiting.splice(0))
  }

  /** Resolves, in the order of asking, once all that was pushed has been sent in its own time. */
  sent(): Promise<void> {
    return new Promise((resolve) => (this.#sleepers ? this.#sleepers.push(resolve) : resolve()))
  }

  readonly #tick = (): void => {
    for (const wake of this.#sleepers ?? []) wake()
    this.#sleepers = this.#waiting.length > 0 ? [] : undefined
    if (!this.#sleepers) return
    this.flush()
    const restMs = restMsFor(this.readers())
    if (restMs > 0) setTimeout(this.#tick, restMs)
    else setImmediate(this.#tick)
  }
}
