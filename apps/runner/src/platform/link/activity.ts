import { EventEmitter } from 'node:events'
import { type Graph, randomId } from '@wireroom/graph'
import { type ActivityEvent, appendActivity, isPackable } from '@wireroom/protocol'
import { type Actor, clip, isRefusal, type Refusal } from '@wireroom/rules'
import type { Store } from '../store/store.ts'
import type { Link } from './link.ts'

export type LogActor = Actor | { type: 'schedule'; id: string }

export interface LogEntry extends Pick<ActivityEvent, 'action' | 'node' | 'summary' | 'data'> {
  refusal?: Refusal
}

/** Events wait this long for company, so that a burst of calls costs sync one commit. */
const gatherMs = 20
const eventsPerSend = 100
/** With one more event, at three bytes a character, this still fits a frame. */
const charactersPerSend = 1_000_000
const passwordInUrl = /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}@/g
const longestText = 10_000
const longestData = 60_000
/** Well within what the link carries. An event that it refused would hold up all that follow. */
const deepestData = 16

/** The runner's side of the activity log: an outbox on disk, emptied as sync acknowledges it. */
export class Activity extends EventEmitter<{ event: [ActivityEvent] }> {
  readonly #outbox: string
  readonly #insert
  readonly #oldest
  readonly #forget
  #sending = false

  constructor(
    private readonly store: Store,
    private readonly link: Link,
    private readonly graph: Graph,
  ) {
    super()
    store.migrate('outbox', [
      'CREATE TABLE outbox (sequence INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL)',
    ])
    this.#outbox = store.fact('outbox') ?? randomId()
    store.setFact('outbox', this.#outbox)
    this.#insert = store.db.prepare('INSERT INTO outbox (event) VALUES (?)')
    this.#oldest = store.db.prepare<[], { sequence: number; event: string }>(
      `SELECT sequence, event FROM outbox ORDER BY sequence LIMIT ${eventsPerSend}`,
    )
    this.#forget = store.db.prepare('DELETE FROM outbox WHERE sequence <= ?')
    link.on('welcome', () => this.#sendSoon())
    this.#sendSoon()
  }

  /** For what has happened, which stands even while the disk fails. */
  record(logActor: LogActor, logEntry: LogEntry): void {
    this.store.eventually(this.#writerOf(logActor, logEntry))
  }

  /** For what is about to happen. It throws if the disk fails, so that nothing is done off the record. */
  announce(logActor: LogActor, logEntry: LogEntry): void {
    this.#writerOf(logActor, logEntry)()
  }

  /** Long text in `data` is clipped, and `data` that is still very large or deep is left out. */
  #writerOf(logActor: LogActor, { refusal, data, summary, ...logEntry }: LogEntry): () => void {
    const id = logActor.type === 'system' ? 'system' : logActor.id
    const name = logActor.type === 'person' ? logActor.name : (this.graph.node(id)?.label ?? 'Wireroom')
    const event: ActivityEvent = {
      at: new Date().toISOString(),
      actor: { type: logActor.type, id, name },
      ...logEntry,
      summary: withoutPasswords(clip(summary, 500)),
      refused: refusal && { code: refusal.code, message: clip(refusal.message, longestText) },
    }
    const jsonWith = (details: unknown) =>
      JSON.stringify({ ...event, data: details }, (_, value) =>
        typeof value === 'string' ? withoutPasswords(clip(value, longestText)) : value,
      )
    const whole = jsonWith(isPackable(data, deepestData) ? data : undefined)
    // A batch of any size can be reverted by its id.
    const kept = data?.batch === undefined ? undefined : { batch: data.batch }
    const json = whole.length > longestData ? jsonWith(kept) : whole
    return () => {
      this.#insert.run(json)
      this.store.afterCommit(() => this.emit('event', event))
      this.#sendSoon()
    }
  }

  #sendSoon(): void {
    if (this.#sending) return
    this.#sending = true
    setTimeout(async () => {
      const retry = !(await this.#drain().catch(() => false)) && this.link.peer !== undefined
      this.#sending = false
      if (retry || (this.link.peer && this.#oldest.get()))
        setTimeout(() => this.#sendSoon(), retry ? 1000 : 0)
    }, gatherMs)
  }

  /** Sends the oldest events, and says whether sync took them. It skips any that it is sent again. */
  async #drain(): Promise<boolean> {
    const events = []
    let characters = 0
    for (const { sequence, event } of this.#oldest.iterate()) {
      events.push({ sequence, event: JSON.parse(event) })
      characters += event.length
      if (characters > charactersPerSend) break
    }
    if (events.length === 0 || !this.link.peer) return true
    if (isRefusal(await this.link.peer.call(appendActivity, { outbox: this.#outbox, events }))) return false
    this.#forget.run(events.at(-1)?.sequence)
    return true
  }
}

export const withoutPasswords = (text: string) => text.replace(passwordInUrl, '$1…@')

/** A call's arguments for the log, which viewers read: without those that may hold a credential. */
export function loggable(args: object, unlogged: readonly string[] = []): Record<string, unknown> {
  return { ...args, ...Object.fromEntries(unlogged.map((name) => [name, '(not logged)'])) }
}
