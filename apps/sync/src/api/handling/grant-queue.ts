import { grantAccess, Turns } from '@wireroom/protocol'
import { type Amendment, isRefusal } from '@wireroom/rules'
import type { Relay } from '../../core/relay/relay.ts'
import type { Visitor } from '../../core/sockets/client.ts'
import { logFault } from '../../platform/logging/log.ts'

/** A session that is starting waits only a few seconds for its grant. */
const retryMs = 300
const keptMs = 7 * 24 * 60 * 60_000
const mostWaiting = 1000

interface Waiting {
  by: Visitor
  amendments: Amendment[]
  at: number
}

/**
 * Takes people's grants to their runner in order, and keeps them while it is away. They are kept in memory: a
 * request whose grant is lost stays narrow, and the runner asks about it in the inbox.
 */
export class GrantQueue {
  readonly #waiting = new Map<string, { queue: Waiting[]; retry?: NodeJS.Timeout }>()
  readonly #turns = new Turns()

  constructor(private readonly relay: Relay) {}

  /** The caller has checked that the person has machine access. Resolves as `flush` does. */
  add(by: Visitor, amendments: Amendment[]): Promise<void> {
    const waiting = this.#waiting.get(by.workspace) ?? { queue: [] }
    if (amendments.length > 0 && waiting.queue.length < mostWaiting) {
      waiting.queue.push({ by, amendments, at: Date.now() })
      this.#waiting.set(by.workspace, waiting)
    }
    return this.flush(by.workspace)
  }

  /** Resolves once the runner has all that waited, or has been found to be away. */
  async flush(workspace: string): Promise<void> {
    if (this.#waiting.has(workspace)) await this.#turns.take(workspace, () => this.#deliver(workspace))
  }

  async #deliver(workspace: string): Promise<void> {
    const waiting = this.#waiting.get(workspace)
    if (!waiting) return
    clearTimeout(waiting.retry)
    for (let next = waiting.queue[0]; next; next = waiting.queue[0]) {
      const outcome = await this.relay.call(workspace, grantAccess, { amendments: next.amendments }, next.by)
      if (isRefusal(outcome) && outcome.code === 'unavailable' && Date.now() - next.at < keptMs) {
        const retry = () => this.flush(workspace).catch((error) => logFault(error, grantAccess.name))
        waiting.retry = setTimeout(retry, retryMs).unref()
        return
      }
      waiting.queue.shift()
    }
    this.#waiting.delete(workspace)
  }
}
