/** A set that forgets each value `ms` after it was added. */
export class ExpiringSet {
  readonly #until = new Map<string, number>()

  constructor(private readonly ms: number) {}

  add(value: string): void {
    for (const [old, until] of this.#until) {
      if (until > Date.now()) break
      this.#until.delete(old)
    }
    this.#until.delete(value)
    this.#until.set(value, Date.now() + this.ms)
  }

  has(value: string): boolean {
    return (this.#until.get(value) ?? 0) > Date.now()
  }

  /** Says whether it was there. */
  delete(value: string): boolean {
    const had = this.has(value)
    this.#until.delete(value)
    return had
  }
}
