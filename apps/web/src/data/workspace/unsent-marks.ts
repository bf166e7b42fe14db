// Which of the edits in this browser's copy of a Canvas the server has not confirmed. It outlasts the page.
import { fromBase64, toBase64 } from 'lib0/buffer'
import * as Y from 'yjs'
import { draftKeys, readDraft, writeDraft } from '../../ui/state/drafts.ts'
import type { Copy } from './copies.ts'

/** For each Yjs client that this browser has been, the clock at which its unconfirmed edits begin. */
export type Marks = ReadonlyMap<number, number>

interface StoredMark {
  clock: number
  /** An update, in Base64, with the edits that had not reached the copy when the page closed. */
  last?: string
}

export class UnsentMarks {
  readonly #prefix: string
  readonly #marks = new Map<number, number>()

  /** Takes over the marks of earlier pages, whose edits are in the copy. */
  constructor({ workspace, epoch }: Copy) {
    this.#prefix = `unsent/${workspace}/${epoch}/`
    for (const key of draftKeys(this.#prefix)) {
      const client = Number(key.slice(this.#prefix.length))
      this.#marks.set(client, this.#read(client)?.clock ?? 0)
    }
  }

  get all(): Marks {
    return this.#marks
  }

  add(client: number, from: number): void {
    const clock = this.#marks.get(client) ?? from
    this.#marks.set(client, clock)
    // Another tab may have taken the mark over, and cleared it.
    if (!this.#read(client)) this.#write(client, { clock })
  }

  /** A closing page's writes to IndexedDB are abandoned, but this one is done by the time that it returns. */
  keepLastEdits(client: number, updates: Uint8Array[]): void {
    const mark = this.#read(client)
    if (mark && updates.length > 0) this.#write(client, { ...mark, last: toBase64(Y.mergeUpdates(updates)) })
  }

  /** Completes a document that was loaded from the copy. */
  applyLastEdits(doc: Y.Doc): void {
    for (const client of this.#marks.keys()) {
      const last = this.#read(client)?.last
      if (last) Y.applyUpdate(doc, fromBase64(last))
    }
  }

  clear(): void {
    for (const client of this.#marks.keys()) writeDraft(this.#prefix + client, undefined)
    this.#marks.clear()
  }

  #read(client: number): StoredMark | undefined {
    const stored = readDraft(this.#prefix + client)
    return stored === undefined ? undefined : JSON.parse(stored)
  }

  #write(client: number, mark: StoredMark): void {
    writeDraft(this.#prefix + client, JSON.stringify(mark))
  }
}
