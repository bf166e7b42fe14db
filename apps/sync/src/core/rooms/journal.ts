import * as Y from 'yjs'
import { logFault } from '../../platform/logging/log.ts'
import { probes } from '../../platform/logging/probes.ts'
import type { Database, Sql } from '../../platform/store/database.ts'
import { appendUpdate, dropUpdates, type StoredUpdate } from '../../platform/store/updates.ts'
import type { Feed } from './feed.ts'

/** How long updates gather for one commit, when nobody waits for them. */
const gatherMs = 20
const retryMs = 500
/** What a row is taken to cost besides its bytes, so that many small updates also lead to a snapshot. */
const rowBytes = 256
const leastTailBytes = 128 * 1024

/** Writes a room's updates to the store in groups, and replaces them with a snapshot once they outweigh it. */
export class Journal {
  /** Why the last write failed, until one succeeds. */
  fault: unknown
  #queue: Uint8Array[] = []
  #appended = 0
  #written = 0
  #waiters: { count: number; resolve(): void }[] = []
  #timer: NodeJS.Timeout | undefined
  #writing = false
  /** How many updates the next snapshot must hold, for `compact`. */
  #compactThrough = 0
  #snapshotBytes: number
  #tailBytes: number

  constructor(
    private readonly database: Database,
    private readonly workspace: string,
    stored: StoredUpdate[],
    private readonly snapshot: () => Uint8Array,
    private readonly feed?: Feed,
  ) {
    this.#snapshotBytes = stored.reduce((most, { data }) => Math.max(most, data.length), 0)
    this.#tailBytes = stored.reduce((sum, { data }) => sum + data.length + rowBytes, -this.#snapshotBytes)
  }

  get isSaved(): boolean {
    return this.#written === this.#appended
  }

  append(update: Uint8Array): void {
    this.#queue.push(update)
    this.#appended++
    if (this.#writing) return
    // People on other servers see an edit only once it is stored, so the first of a burst does not wait.
    if (this.feed && this.#queue.length === 1) setImmediate(this.#write)
    else this.#writeIn(gatherMs)
  }

  /** Resolves, in the order of asking, once all that was appended is on disk. A failed write is tried again. */
  saved(): Promise<void> {
    if (this.isSaved) return Promise.resolve()
    if (this.#waiters.length === 0) setImmediate(this.#write)
    return new Promise((resolve) => this.#waiters.push({ count: this.#appended, resolve }))
  }

  /** Replaces the stored updates with a snapshot, which holds nothing that has been deleted. */
  compact(): Promise<void> {
    this.append(Y.mergeUpdates([]))
    this.#compactThrough = this.#appended
    return this.saved()
  }

  #writeIn(ms: number): void {
    this.#timer ??= setTimeout(this.#write, ms).unref()
  }

  readonly #write = async (): Promise<void> => {
    if (this.#writing) return
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.isSaved) return
    this.#writing = true
    let pause = gatherMs
    try {
      const since = performance.now()
      await this.#commit()
      this.fault = undefined
      probes.emit('commit', performance.now() - since)
      if (this.#waiters.length > 0) pause = 0
    } catch (error) {
      logFault(error, 'saving a Canvas')
      this.fault = error
      pause = retryMs
    }
    this.#writing = false
    if (!this.isSaved) this.#writeIn(pause)
  }

  async #commit(): Promise<void> {
    const group = [...this.#queue]
    const data = mergeAll(group)
    const sequence = await this.#store(data)
    if (sequence !== undefined) this.feed?.passOn({ sequence, data })
    this.#queue.splice(0, group.length)
    this.#written += group.length
    const ready = this.#waiters.findLastIndex(({ count }) => count <= this.#written) + 1
    for (const { resolve } of this.#waiters.splice(0, ready)) resolve()
  }

  /**
   * A snapshot takes the group's place, and its new number, so it tells any server all that the group would
   * have. It replaces only the rows that this room has seen: later ones may be another server's.
   */
  async #store(group: Uint8Array): Promise<number | undefined> {
    const { database, workspace } = this
    const tailBytes = this.#tailBytes + group.length + rowBytes
    const isDue =
      this.#written < this.#compactThrough || tailBytes >= Math.max(leastTailBytes, this.#snapshotBytes)
    const snapshot = isDue ? this.snapshot() : undefined
    const seen = this.feed?.sequence
    const write = async (sql: Sql) => {
      const sequence = await appendUpdate(sql, workspace, snapshot ?? group)
      if (snapshot && sequence) await dropUpdates(sql, workspace, seen ?? sequence - 1)
      return sequence
    }
    const sequence = await database.transaction(write, { workspace })
    this.#snapshotBytes = snapshot?.length ?? this.#snapshotBytes
    this.#tailBytes = snapshot ? 0 : tailBytes
    return sequence
  }
}

/** `Y.mergeUpdates` takes quadratic time in the number of updates, so very many are merged in halves, which reads each again. */
export function mergeAll(updates: Uint8Array[]): Uint8Array {
  if (updates.length <= 256) return Y.mergeUpdates(updates)
  const half = updates.length >> 1
  return Y.mergeUpdates([mergeAll(updates.slice(0, half)), mergeAll(updates.slice(half))])
}
