import { applyChanges, type Change, type Graph, type NodeId, rootsOf } from '@wireroom/graph'
import * as Y from 'yjs'
import type { Cluster } from '../../platform/cluster/cluster.ts'
import { probes } from '../../platform/logging/probes.ts'
import { readStored } from '../../platform/store/damage.ts'
import type { Database } from '../../platform/store/database.ts'
import type { StoredUpdate } from '../../platform/store/updates.ts'
import type { ActivityLog } from '../activity/activity-log.ts'
import type { Caller, Client, Visitor } from '../sockets/client.ts'
import { Feed } from './feed.ts'
import { Journal, mergeAll } from './journal.ts'
import { encodeAwareness, encodeSync } from './messages.ts'
import { Pacer } from './pacer.ts'
import { Presence } from './presence.ts'
import { RecentlyDeleted } from './recently-deleted.ts'
import { type Edit, Replica } from './replica.ts'

const nothing = encodeAwareness([])

interface Outgoing {
  update: Uint8Array
  from?: Client
}

/** One Workspace's document while it is in memory, and the sockets that follow it. */
export class Room {
  readonly #clients = new Set<Client>()
  readonly #readers = () => this.#clients.size
  readonly presence = new Presence(this.#readers, (message) => this.#broadcast(message))
  readonly deleted: RecentlyDeleted
  readonly #replica: Replica
  readonly #journal: Journal
  readonly #feed: Feed | undefined
  readonly #closer = new AbortController()
  readonly #outgoing = new Pacer<Outgoing>(this.#readers, (items) => this.#sendAndStore(items))

  constructor(
    private readonly workspace: string,
    stored: StoredUpdate[],
    database: Database,
    private readonly activity: ActivityLog,
    cluster?: Cluster,
  ) {
    this.#replica = new Replica(
      stored.map(({ data }) => data),
      readStored(stored),
    )
    if (cluster) {
      const [sequence, { signal }] = [stored.at(-1)?.sequence ?? 0, this.#closer]
      this.#feed = new Feed(cluster, workspace, sequence, (updates) => this.#merge(updates), signal)
      this.presence.share(cluster.bus, workspace, signal)
    }
    this.#journal = new Journal(database, workspace, stored, () => this.#replica.snapshot(), this.#feed)
    this.deleted = new RecentlyDeleted(this, database, workspace)
  }

  get graph(): Graph {
    return this.#replica.graph
  }

  get saveFault(): unknown {
    return this.#journal.fault
  }

  get isIdle(): boolean {
    return this.#clients.size === 0 && this.#journal.isSaved
  }

  join(client: Client): void {
    this.#clients.add(client)
    client.onClose(() => {
      this.#clients.delete(client)
      this.presence.leave(client)
    })
  }

  /** The message that asks a client for what the room lacks. */
  question(): Uint8Array {
    return encodeSync('ask', Y.encodeStateVector(this.graph.doc))
  }

  /** The message that gives a client what it lacks. */
  answer(stateVector: Uint8Array): Uint8Array {
    return encodeSync('answer', Y.encodeStateAsUpdate(this.graph.doc, stateVector))
  }

  /** Throws if the update is malformed, and is false if it came too early. Nothing of it is then kept. */
  receive(update: Uint8Array, from: Client, options?: { whole: boolean }): boolean {
    // A runner checks the limits before it writes, and cannot take an edit back.
    const edit = this.#replica.apply(update, { ...options, bounded: from.who.type === 'person' })
    if (edit) this.#publish(edit, from.who, from)
    // It may hold a note that was both made and deleted offline.
    if (edit?.updates.length && options?.whole) void this.deleted.sweep()
    return edit !== undefined
  }

  write(changes: Change[], by: Visitor): void {
    this.#publish(
      this.#replica.edit((graph) => applyChanges(graph, changes)),
      by,
    )
  }

  removeTexts(notes: NodeId[]): void {
    const { updates } = this.#replica.edit(({ doc }) =>
      doc.transact(() => {
        for (const id of notes) rootsOf(doc).texts.delete(id)
      }),
    )
    for (const update of updates) this.#outgoing.push({ update })
  }

  /** Resolves once the stored document holds nothing that has been deleted from it. */
  compact(): Promise<void> {
    this.#outgoing.flush()
    return this.#journal.compact()
  }

  /** Resolves once the room holds all that any server has stored. A server that stands alone has no wait. */
  catchUp(): Promise<void> | undefined {
    return this.#feed?.catchUp()
  }

  /**
   * Resolves, in the order of asking, once all received so far is on disk, and all on disk has been sent to
   * everyone. That is asked of the store, since the bus may have dropped the very edit that cut a wire.
   */
  async settled({ hurry = true } = {}): Promise<void> {
    if (hurry) this.#outgoing.flush()
    else await this.#outgoing.sent()
    await this.#journal.saved()
    await this.catchUp()
  }

  /** Resolves once all received so far is on disk. */
  async close(): Promise<void> {
    await this.deleted.sweep()
    this.#outgoing.flush()
    await this.#journal.saved()
    this.#closer.abort()
  }

  /** A browser cannot see pings, and a y-websocket client hangs up when it hears no message for 30 s. */
  keepAlive(): void {
    this.#broadcast(nothing)
    this.presence.expire()
  }

  /** The server that stored them has also logged and paced them. */
  #merge(stored: Uint8Array[]): void {
    this.#outgoing.flush()
    for (const update of this.#replica.merge(stored).updates) this.#broadcast(encodeSync('update', update))
  }

  #publish({ updates, logEntries, deletedNotes }: Edit, by: Caller, from?: Client): void {
    for (const update of updates) {
      probes.emit('update', update.length)
      this.#outgoing.push({ update, from })
    }
    this.deleted.add(deletedNotes)
    // A runner logs its own edits, since only it knows for whom it made them.
    if (by.type === 'person' && logEntries.length > 0)
      void this.activity.record(this.workspace, by, logEntries)
  }

  #sendAndStore(items: Outgoing[]): void {
    const update = mergeAll(items.map((item) => item.update))
    const author = items[0]?.from
    // With several authors, each gets their own edits back, which costs less than a message apiece.
    this.#broadcast(
      encodeSync('update', update),
      items.every(({ from }) => from === author) ? author : undefined,
    )
    this.#journal.append(update)
  }

  #broadcast(message: Uint8Array, except?: Client): void {
    for (const client of this.#clients) if (client !== except) client.send(message)
  }
}
