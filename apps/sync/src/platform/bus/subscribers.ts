import { Multimap } from '@wireroom/graph'
import { logFault } from '../logging/log.ts'
import type { Topic } from './bus.ts'

/** One server's listeners. `onToggle` hears of each topic's first listener, and of its last one leaving. */
export class Subscribers {
  readonly #byTopic = new Multimap<string, (message: unknown) => void>()

  constructor(private readonly onToggle?: (name: string, isWanted: boolean) => void) {}

  get names(): string[] {
    return [...this.#byTopic.keys()]
  }

  add<Message>(
    { name, schema }: Topic<Message>,
    listener: (message: Message) => void,
    signal: AbortSignal,
  ): void {
    if (signal.aborted) return
    const hear = (message: unknown) => {
      const parsed = schema.safeParse(message)
      if (parsed.success) listener(parsed.data)
    }
    this.#byTopic.toggle(name, hear, true)
    if (this.#byTopic.get(name).size === 1) this.onToggle?.(name, true)
    signal.addEventListener('abort', () => {
      this.#byTopic.toggle(name, hear, false)
      if (this.#byTopic.get(name).size === 0) this.onToggle?.(name, false)
    })
  }

  /** Never throws. */
  deliver(name: string, message: unknown): void {
    for (const hear of this.#byTopic.get(name)) {
      try {
        hear(message)
      } catch (error) {
        logFault(error, 'hearing from another server')
      }
    }
  }
}
