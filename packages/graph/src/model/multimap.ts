const none: ReadonlySet<never> = new Set()

/** Sets by key. A key with no values takes no memory. */
export class Multimap<K, V> {
  readonly #sets = new Map<K, Set<V>>()

  get(key: K): ReadonlySet<V> {
    return this.#sets.get(key) ?? none
  }

  keys(): Iterable<K> {
    return this.#sets.keys()
  }

  /** Adds the value, or removes it when `present` is false. */
  toggle(key: K, value: V, present: boolean): void {
    const set = this.#sets.get(key)
    if (present) this.#sets.set(key, (set ?? new Set<V>()).add(value))
    else if (set?.delete(value) && set.size === 0) this.#sets.delete(key)
  }
}
