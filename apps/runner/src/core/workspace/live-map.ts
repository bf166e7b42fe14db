import type { Sink } from '@wireroom/protocol'

/** Live values by key. A watcher gets all of them, then the changes; a slow one gets only the latest. */
export class LiveMap<Value> {
  readonly #values = new Map<string, Value>()
  readonly #watchers = new Set<(key: string) => void>()

  get values(): ReadonlyMap<string, Value> {
    return this.#values
  }

  set(key: string, value: Value | undefined): void {
    if (value !== undefined) this.#values.set(key, value)
    else if (!this.#values.delete(key)) return
    for (const watcher of this.#watchers) watcher(key)
  }

  watch(sink: Sink<Record<string, Value | null>>, signal: AbortSignal): void {
    const changed = new Set<string>()
    const flush = () => {
      sink.send(Object.fromEntries([...changed].map((key) => [key, this.#values.get(key) ?? null])))
      changed.clear()
    }
    const watcher = (key: string) => {
      if (changed.size === 0) void sink.room().then(flush)
      changed.add(key)
    }
    sink.send(Object.fromEntries(this.#values))
    this.#watchers.add(watcher)
    signal.addEventListener('abort', () => this.#watchers.delete(watcher))
  }
}
