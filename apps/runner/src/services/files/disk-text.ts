import { randomInt } from 'node:crypto'
import { roomText } from '@wireroom/protocol'
import * as Y from 'yjs'
import { nearest } from './nearest.ts'
import { rewrite } from './rewrite.ts'

const mostRecentSaves = 200
const mostRecentCharacters = 4_000_000
/** Every edit leaves a trace in the document, and a page is sent all of it in one message. */
const mostHistoryBytes = 2 ** 20

/**
 * The file on disk, as one more author of a room. What another program changes is an edit of the text that the file
 * held, so Yjs merges it with unsaved typing as it would a second person's.
 *
 * A program may have read the file before the last few saves. Those stay apart from the document until they have
 * settled, so that its change can be made to the text that it read.
 */
export class DiskText {
  readonly doc = new Y.Doc()
  #settled: string
  #recent: { update: Uint8Array; text: string }[] = []

  constructor(updates: Uint8Array[]) {
    // Above any page's id. Of two insertions at one spot, the typing then comes first, and stays in its line.
    this.doc.clientID = 2 ** 32 + randomInt(2 ** 32)
    for (const update of updates) Y.applyUpdate(this.doc, update)
    this.#settled = this.doc.getText(roomText).toString()
  }

  /** What the file holds. */
  get text(): string {
    return this.#recent.at(-1)?.text ?? this.#settled
  }

  get hasRecentSaves(): boolean {
    return this.#recent.length > 0
  }

  /** Every update that the file holds. */
  get updates(): Uint8Array[] {
    return [Y.encodeStateAsUpdate(this.doc), ...this.#recent.map(({ update }) => update)]
  }

  /** This, or else a new document with the same text. A page with a copy of the old one notices, and merges by text. */
  withoutLongHistory(): DiskText {
    if (Y.encodeStateAsUpdate(this.doc).length - Buffer.byteLength(this.text) < mostHistoryBytes) return this
    const fresh = new DiskText([])
    fresh.follow(this.text)
    return fresh
  }

  addSave(update: Uint8Array, text: string): void {
    this.#recent.push({ update, text })
    const most = Math.min(mostRecentSaves, Math.ceil(mostRecentCharacters / (text.length + 1)))
    this.settle(Math.max(this.#recent.length - most, 0))
  }

  /** From now on, a program that removes what the oldest `count` saves wrote is taken to mean it. */
  settle(count = this.#recent.length): void {
    for (const { update, text } of this.#recent.splice(0, count)) {
      Y.applyUpdate(this.doc, update)
      this.#settled = text
    }
  }

  /** Takes in another program's text, and answers with its edit. Saves that it did not see are no longer on disk. */
  follow(text: string): Uint8Array | undefined {
    this.settle(nearest([this.#settled, ...this.#recent.map((save) => save.text)], text))
    this.#recent = []
    let edit: Uint8Array | undefined
    const onUpdate = (update: Uint8Array) => {
      edit = update
    }
    this.doc.on('update', onUpdate)
    rewrite(this.doc, this.#settled, text)
    this.doc.off('update', onUpdate)
    this.#settled = text
    return edit
  }
}
