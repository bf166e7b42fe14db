import { EventEmitter } from 'node:events'
import type { LoggedEvent } from '@wireroom/protocol'
import { Chore } from '../../platform/cluster/chore.ts'
import type { Cluster, Standing } from '../../platform/cluster/cluster.ts'

const eventsPerRead = 100

interface Following {
  closer: AbortController
  /** The last event passed on. Unknown until the store has said where the log stands. */
  told?: number
}

/** Tells those who watch a Workspace of its new events, in order and once each, whichever server logged them. */
export class Timeline {
  readonly #news = new EventEmitter<Record<string, [LoggedEvent[]]>>().setMaxListeners(0)
  readonly #following = new Map<string, Following>()

  constructor(private readonly cluster?: Cluster) {}

  /** The listener first hears an empty list, and from then on misses nothing. */
  watch(workspace: string, listener: (events: LoggedEvent[]) => void, signal: AbortSignal): void {
    this.#news.on(workspace, listener)
    if (this.cluster && !this.#following.has(workspace)) this.#follow(this.cluster, workspace)
    if (!this.cluster || this.#following.get(workspace)?.told !== undefined) listener([])
    signal.addEventListener('abort', () => {
      if (this.#news.off(workspace, listener).listenerCount(workspace) > 0) return
      this.#following.get(workspace)?.closer.abort()
      this.#following.delete(workspace)
    })
  }

  /** Takes the events that this server has just stored. */
  tell(workspace: string, events: LoggedEvent[]): void {
    // Another server may have stored earlier ones, so in a cluster all are read back from the store.
    if (this.cluster) this.cluster.announce(workspace)
    else this.#news.emit(workspace, events)
  }

  #follow(cluster: Cluster, workspace: string): void {
    const following: Following = { closer: new AbortController() }
    const { signal } = following.closer
    this.#following.set(workspace, following)
    const reading = new Chore('following the timeline', async () => {
      const rows = await cluster.sql<{ id: number; event: string }>`
        select id, event from events where workspace = ${workspace} and id > ${following.told ?? 0}
        order by id limit ${eventsPerRead}`
      if (rows.length === 0 || signal.aborted) return
      following.told = rows.at(-1)?.id
      this.#news.emit(workspace, rows.map(loggedOf))
      if (rows.length === eventsPerRead) void reading.run()
    })
    const onStanding = ({ lastEvent }: Standing) => {
      if (following.told === undefined) {
        following.told = lastEvent
        this.#news.emit(workspace, [])
      } else if (lastEvent > following.told) void reading.run()
    }
    cluster.follow(workspace, onStanding, signal)
  }
}

export const loggedOf = ({ id, event }: { id: number; event: string }): LoggedEvent => ({
  id,
  ...JSON.parse(event),
})
