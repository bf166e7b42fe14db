import type { ActivityEvent, ActivityFilter, ActivityPage, LoggedEvent } from '@wireroom/protocol'
import type { Cluster } from '../../platform/cluster/cluster.ts'
import { logFault } from '../../platform/logging/log.ts'
import { probes } from '../../platform/logging/probes.ts'
import { type Database, instant, type Sql } from '../../platform/store/database.ts'
import { keyOf, keysOf, unfiltered } from './filters.ts'
import { loggedOf, Timeline } from './timeline.ts'

/** An event before it is given its actor and its time. */
export type LogEntry = Omit<ActivityEvent, 'at' | 'actor'>

type Row = { id: number; event: string }

/** Who did what in each Workspace, in the order that sync learnt of it. */
export class ActivityLog {
  readonly #timeline: Timeline

  constructor(
    private readonly database: Database,
    cluster?: Cluster,
  ) {
    this.#timeline = new Timeline(cluster)
  }

  /** Never rejects: what the person did stands, even if the log cannot be written. */
  async record(
    workspace: string,
    { id, name }: { id: string; name: string },
    logEntries: LogEntry[],
  ): Promise<void> {
    const stamp = { at: instant(), actor: { type: 'person', id, name } } as const
    const events = logEntries.map((logEntry) => ({ ...stamp, ...logEntry }))
    await this.#append(workspace, async () => events).catch((error) => logFault(error, 'activity'))
  }

  /** An outbox sends again what was not acknowledged, so events that are already here are skipped. */
  receive(
    workspace: string,
    outbox: string,
    entries: { sequence: number; event: ActivityEvent }[],
  ): Promise<void> {
    return this.#append(workspace, async (sql) => {
      const [seen] = await sql<{ sequence: number }>`
        select sequence from outboxes where workspace = ${workspace} and id = ${outbox}`
      const fresh = entries.filter(({ sequence }) => !seen || sequence > seen.sequence)
      const last = fresh.at(-1)
      if (!last) return []
      await sql`
        insert into outboxes (workspace, id, sequence) values (${workspace}, ${outbox}, ${last.sequence})
        on conflict (workspace, id) do update set sequence = excluded.sequence`
      return fresh.map(({ event }) => event)
    })
  }

  /** Newest first. */
  async page(
    workspace: string,
    {
      before = Number.MAX_SAFE_INTEGER,
      after,
      limit,
      ...filter
    }: ActivityFilter & { before?: number; after: number; limit: number },
  ): Promise<ActivityPage> {
    const [{ sql }, key] = [this.database, keyOf(filter)]
    const rows = await (key === unfiltered
      ? sql<Row>`
          select id, event from events where workspace = ${workspace} and id < ${before} and id > ${after}
          order by id desc limit ${limit + 1}`
      : sql<Row>`
          select id, event from events where workspace = ${workspace} and id in (
            select id from event_filters
            where workspace = ${workspace} and key = ${key} and id < ${before} and id > ${after}
            order by id desc limit ${limit + 1}
          ) order by id desc`)
    const events = rows.slice(0, limit).map(loggedOf)
    return { events, ...(rows.length > limit && { next: events.at(-1)?.id }) }
  }

  watch(workspace: string, listener: (events: LoggedEvent[]) => void, signal: AbortSignal): void {
    this.#timeline.watch(workspace, listener, signal)
  }

  async #append(workspace: string, choose: (sql: Sql) => Promise<ActivityEvent[]>): Promise<void> {
    const store = async (sql: Sql) => {
      const events = await choose(sql)
      const [counter] = await sql<{ last: number }>`
        update workspaces set last_event = last_event + ${events.length} where id = ${workspace}
        returning last_event as last`
      const first = (counter?.last ?? 0) - events.length + 1
      const numbered = events.map((event, index) => ({ id: first + index, ...event }))
      for (const { id, ...event } of numbered) {
        await sql`insert into events (workspace, id, event) values (${workspace}, ${id}, ${JSON.stringify(event)})`
        for (const key of keysOf(event)) {
          await sql`insert into event_filters (workspace, key, id) values (${workspace}, ${key}, ${id})`
        }
      }
      return numbered
    }
    const logged = await this.database.transaction(store, { workspace })
    for (const event of logged) probes.emit('activity', event)
    if (logged.length > 0) this.#timeline.tell(workspace, logged)
  }
}
