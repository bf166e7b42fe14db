/** Runs the work for each key one at a time, in the order in which it was asked for. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>()

  take<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(work)
    const forget = () => this.#last.get(key) === done && this.#last.delete(key)
    const done: Promise<unknown> = result.then(forget, forget)
    this.#last.set(key, done)
    return result
  }
}
