import * as Y from 'yjs'
import { logFault } from '../log.ts'
import type { Database } from '../store/database.ts'
import { appendUpdate, compactUpdates, type StoredUpdate } from '../store/updates.ts'

/** How long updates gather for one commit, when nobody waits for them. */
const gatherMs = 20
const retryMs = 500
/** What a row is taken to cost besides its bytes, so that many small updates also lead to a snapshot. */
const rowBytes = 256
const leastTailBytes = 128 * 1024

/** Writes a room's updates to the store in groups, and replaces them with a snapshot once they outweigh it. */
export class Journal {
  #queue: Uint8Array[] = []
  #appended = 0
  #written = 0
  #waiters: { count: number; resolve(): void }[] = []
  #timer: NodeJS.Timeout | undefined
  #writing = false
  #snapshotBytes: number
  #tailBytes: number

  constructor(
    private readonly database: Database,
    private readonly workspace: string,
    [first, ...tail]: StoredUpdate[],
    private readonly snapshot: () => Uint8Array,
  ) {
    this.#snapshotBytes = first?.data.length ?? 0
    this.#tailBytes = tail.reduce((sum, { data }) => sum + data.length + rowBytes, 0)
  }

  get isSaved(): boolean {
    return this.#written === this.#appended
  }

  append(update: Uint8Array): void {
    this.#queue.push(update)
    this.#appended++
    this.#writeIn(gatherMs)
  }

  /** Resolves, in the order of asking, once all that was appended is on disk. A failed write is tried again. */
  saved(): Promise<void> {
    if (this.isSaved) return Promise.resolve()
    if (this.#waiters.length === 0) setImmediate(this.#write)
    return new Promise((resolve) => this.#waiters.push({ count: this.#appended, resolve }))
  }

  #writeIn(ms: number): void {
    this.#timer ??= setTimeout(this.#write, ms).unref()
  }

  readonly #write = async (): Promise<void> => {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#writing || this.isSaved) return
    this.#writing = true
    let pause = gatherMs
    try {
      await this.#commit()
      if (this.#waiters.length > 0) pause = 0
    } catch (error) {
      logFault(error, 'saving a Canvas')
      pause = retryMs
    }
    this.#writing = false
    if (!this.isSaved) this.#writeIn(pause)
  }

  async #commit(): Promise<void> {
    const group = [...this.#queue]
    const data = mergeAll(group)
    const sequence = await this.database.transaction((sql) => appendUpdate(sql, this.workspace, data))
    this.#queue.splice(0, group.length)
    this.#written += group.length
    const ready = this.#waiters.findLastIndex(({ count }) => count <= this.#written) + 1
    for (const { resolve } of this.#waiters.splice(0, ready)) resolve()

    this.#tailBytes += data.length + rowBytes
    if (this.#tailBytes < Math.max(leastTailBytes, this.#snapshotBytes)) return
    const snapshot = this.snapshot()
    await compactUpdates(this.database, this.workspace, { sequence, data: snapshot })
    this.#snapshotBytes = snapshot.length
    this.#tailBytes = 0
  }
}

/** `Y.mergeUpdates` takes quadratic time in the number of updates, so many are merged in halves. */
export function mergeAll(updates: Uint8Array[]): Uint8Array {
  if (updates.length <= 16) return Y.mergeUpdates(updates)
  const half = updates.length >> 1
  return Y.mergeUpdates([mergeAll(updates.slice(0, half)), mergeAll(updates.slice(half))])
}
