import { setImmediate as yieldToOthers } from 'node:timers/promises'
import type { ActivityEvent } from '@wireroom/protocol'
import { logFault } from '../../platform/logging/log.ts'
import { type Database, instant, type Sql } from '../../platform/store/database.ts'
import { dropExpiredNotes } from '../../platform/store/deleted-notes.ts'
import { readWorkspace } from '../workspaces/workspaces.ts'
import { keysOf } from './filters.ts'

const sweepEveryMs = 3_600_000
/** Few enough that edits do not notice their turn at the database. */
const eventsPerStep = 200

/** Deletes the events and deleted notes that are too old to keep: at the start, and then each hour. */
export class Retention {
  readonly #timer = setInterval(() => this.#sweepInTurn(), sweepEveryMs).unref()
  #sweeping: Promise<void> = Promise.resolve()
  #closed = false

  constructor(private readonly database: Database) {
    void this.sweep()
  }

  /** Never rejects. */
  sweep(): Promise<void> {
    this.#sweeping = this.#sweeping
      .then(() => this.#sweepAll())
      .catch((error) => logFault(error, 'retention'))
    return this.#sweeping
  }

  close(): Promise<void> {
    this.#closed = true
    clearInterval(this.#timer)
    return this.#sweeping
  }

  /** Of the servers that share a store, only the first to come in each hour sweeps. */
  #sweepInTurn(): void {
    const hour = instant().slice(0, 'YYYY-MM-DDTHH'.length)
    this.database.sql<object>`
      insert into facts (name, value) values ('swept', ${hour})
      on conflict (name) do update set value = excluded.value where facts.value <> excluded.value
      returning name`.then(
      ([isFirst]) => isFirst && this.sweep(),
      (error) => logFault(error, 'retention'),
    )
  }

  async #sweepAll(): Promise<void> {
    await dropExpiredNotes(this.database.sql)
    for (const { id } of await this.database.sql<{ id: string }>`select id from workspaces`) {
      const step = () => this.database.transaction((sql) => deleteOldest(sql, id), { workspace: id })
      while (!this.#closed && (await step())) await yieldToOthers()
    }
  }
}

/** Stops at the first event that is young enough, so the log never has a gap. Says whether to go on. */
async function deleteOldest(sql: Sql, workspace: string): Promise<boolean> {
  const days = (await readWorkspace(sql, workspace)).settings.activityRetentionDays
  if (days === 0) return false
  const cutoff = instant(-days * 86_400)
  const rows = await sql<{ id: number; event: string }>`
    select id, event from events where workspace = ${workspace} order by id limit ${eventsPerStep}`
  for (const { id, event: text } of rows) {
    const event: ActivityEvent = JSON.parse(text)
    if (event.at >= cutoff) return false
    await sql`delete from events where workspace = ${workspace} and id = ${id}`
    for (const key of keysOf(event)) {
      await sql`delete from event_filters where workspace = ${workspace} and key = ${key} and id = ${id}`
    }
  }
  return rows.length === eventsPerStep
}
