import { EventEmitter } from 'node:events'
import type { LoggedEvent } from '@wireroom/protocol'
import { Chore } from '../cluster/chore.ts'
import type { Cluster, Standing } from '../cluster/cluster.ts'

const eventsPerRead = 100

/** Tells those who watch a Workspace of its new events, in order and once each, whichever server logged them. */
export class Timeline {
  readonly #news = new EventEmitter<Record<string, [LoggedEvent[]]>>().setMaxListeners(0)
  readonly #following = new Map<string, AbortController>()

  constructor(private readonly cluster?: Cluster) {}

  watch(workspace: string, listener: (events: LoggedEvent[]) => void, signal: AbortSignal): void {
    this.#news.on(workspace, listener)
    if (this.cluster && !this.#following.has(workspace)) this.#follow(this.cluster, workspace)
    signal.addEventListener('abort', () => {
      if (this.#news.off(workspace, listener).listenerCount(workspace) > 0) return
      this.#following.get(workspace)?.abort()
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
    const following = new AbortController()
    this.#following.set(workspace, following)
    let told: number | undefined
    const reading = new Chore('following the timeline', async () => {
      const rows = await cluster.sql<{ id: number; event: string }>`
        select id, event from events where workspace = ${workspace} and id > ${told ?? 0}
        order by id limit ${eventsPerRead}`
      if (rows.length === 0 || following.signal.aborted) return
      told = rows.at(-1)?.id
      this.#news.emit(workspace, rows.map(loggedOf))
      if (rows.length === eventsPerRead) void reading.run()
    })
    const onStanding = ({ lastEvent }: Standing) => {
      told ??= lastEvent
      if (lastEvent > told) void reading.run()
    }
    cluster.follow(workspace, onStanding, following.signal)
  }
}

export const loggedOf = ({ id, event }: { id: number; event: string }): LoggedEvent => ({
  id,
  ...JSON.parse(event),
})
