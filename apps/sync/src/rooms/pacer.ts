/** Sends an item at once when idle. Those that follow within the same turn of the event loop go together. */
export class Pacer<Item> {
  #waiting: Item[] = []
  #busy = false

  constructor(private readonly send: (items: Item[]) => void) {}

  push(item: Item): void {
    this.#waiting.push(item)
    if (!this.#busy) this.#tick()
  }

  flush(): void {
    if (this.#waiting.length > 0) this.send(this.#waiting.splice(0))
  }

  readonly #tick = (): void => {
    this.#busy = this.#waiting.length > 0
    if (this.#busy) setImmediate(this.#tick)
    this.flush()
  }
}
