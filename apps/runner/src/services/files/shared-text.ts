import { EventEmitter } from 'node:events'
import { randomId } from '@wireroom/graph'
import { roomText } from '@wireroom/protocol'
import * as Y from 'yjs'
import { DiskText } from './disk-text.ts'
import { rewrite } from './rewrite.ts'
import type { RoomStore } from './room-store.ts'

/** A program that overwrites typing sooner than this after it was saved is taken not to have seen it. */
const settleMs = 3000
/** The store takes the whole document again after this many updates. */
const mostStoredUpdates = 200

/**
 * A file's Yjs document: what the file last held, plus the typing that is not saved yet. Once a page has had it, it
 * is stored, so that it is still the same document after a restart, and that page's typing finds its place in it.
 */
export class SharedText extends EventEmitter<{ typed: []; saved: [] }> {
  readonly id: string
  readonly doc = new Y.Doc()
  /** The part of the document that is on disk. */
  saved: Y.Snapshot
  isSaved = true
  isStored: boolean
  readonly #disk: DiskText
  /** Undefined while the store lacks some. */
  #storedUpdates: number | undefined
  #isTypingStored = true
  #settleTimer: NodeJS.Timeout | undefined

  /** `path` is real. */
  constructor(
    public path: string,
    private readonly store: RoomStore,
  ) {
    super()
    this.setMaxListeners(0)
    const stored = store.load(path)
    this.id = stored?.id ?? randomId()
    this.isStored = stored !== undefined
    const disk = new DiskText(stored?.updates ?? [])
    this.#disk = stored?.typing ? disk : disk.withoutLongHistory()
    if (this.#disk === disk) this.#storedUpdates = stored?.updates.length
    this.saved = Y.snapshot(this.#disk.doc)
    for (const update of this.#disk.updates) Y.applyUpdate(this.doc, update)
    if (stored?.typing) {
      Y.applyUpdate(this.doc, stored.typing)
      this.isSaved = false
      // The runner may have stopped just before it wrote this, or just after. The file will tell which.
      this.#disk.addSave(stored.typing, this.text)
    }
    this.doc.on('update', (_, origin) => {
      if (origin === this) return
      this.isSaved = this.#isTypingStored = false
      this.putOffSettling()
      this.emit('typed')
    })
  }

  get text(): string {
    return this.isSaved ? this.#disk.text : this.doc.getText(roomText).toString()
  }

  get textOnDisk(): string {
    return this.#disk.text
  }

  get length(): number {
    return this.doc.getText(roomText).length
  }

  /** Whether someone is typing, or has only just stopped. */
  get isBeingTyped(): boolean {
    return !this.isSaved || this.#disk.hasRecentSaves
  }

  /** Stores the document from now on, and counts it as used today. */
  keep(): void {
    if (this.#storedUpdates === undefined) this.#storeWhole()
    this.store.touch(this.id)
  }

  moveTo(path: string): void {
    this.path = path
    if (this.isStored) this.#storeWhole()
  }

  /** Another program has left this text in the file. */
  follow(text: string): void {
    const hadRecentSaves = this.#disk.hasRecentSaves
    const edit = this.#disk.follow(text)
    if (!edit && !hadRecentSaves) return
    if (edit) Y.applyUpdate(this.doc, edit, this)
    this.saved = Y.snapshot(this.#disk.doc)
    this.isSaved = Y.equalSnapshots(this.saved, Y.snapshot(this.doc))
    this.#store(hadRecentSaves ? undefined : edit)
    this.emit('saved')
  }

  /** Call before a save. Were the typing only in the file after a crash, a page would add it a second time. */
  storeTyping(): void {
    if (!this.isStored || this.#isTypingStored) return
    if (this.#storedUpdates === undefined) this.#storeWhole()
    else this.#isTypingStored = this.store.add(this.id, undefined, this.#typing())
  }

  /** Wireroom has left this text in the file. It may be more than the typing, as when an agent wrote it. */
  markSaved(text: string): void {
    const wasBeingTyped = this.isBeingTyped
    if (this.isSaved && text === this.text) return
    rewrite(this.doc, this.text, text, this)
    const update = this.#unsavedUpdate()
    this.#disk.addSave(update, text)
    this.saved = Y.snapshot(this.doc)
    this.isSaved = true
    this.#store(update)
    if (!wasBeingTyped) this.settle()
    else this.#settleTimer ??= setTimeout(() => this.settle(), settleMs).unref()
    this.emit('saved')
  }

  /** From now on, another program that removes the saved typing is taken to mean it. */
  settle(): void {
    this.putOffSettling()
    this.#disk.settle()
  }

  /** Until the next save. */
  putOffSettling(): void {
    clearTimeout(this.#settleTimer)
    this.#settleTimer = undefined
  }

  close(): void {
    this.putOffSettling()
    this.doc.destroy()
  }

  #unsavedUpdate(): Uint8Array {
    return Y.encodeStateAsUpdate(this.doc, Y.encodeStateVector(this.saved.sv))
  }

  #typing(): Uint8Array | undefined {
    return this.isSaved ? undefined : this.#unsavedUpdate()
  }

  /** Adds the update to what is stored. Without one, all of that is replaced. */
  #store(update: Uint8Array | undefined): void {
    if (!this.isStored) return
    const count = this.#storedUpdates ?? mostStoredUpdates
    if (!update || count >= mostStoredUpdates) this.#storeWhole()
    else this.#noteStored(this.store.add(this.id, update, this.#typing()), count + 1)
  }

  #storeWhole(): void {
    const { updates } = this.#disk
    this.isStored = true
    this.#noteStored(
      this.store.put(this.path, { id: this.id, updates, typing: this.#typing() }),
      updates.length,
    )
  }

  #noteStored(succeeded: boolean, count: number): void {
    this.#isTypingStored = succeeded
    this.#storedUpdates = succeeded ? count : undefined
  }
}
