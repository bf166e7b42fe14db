import { EventEmitter } from 'node:events'
import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { limits, randomId } from '@wireroom/graph'
import { type FileState, roomText } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import * as Y from 'yjs'
import { difference, merge } from './difference.ts'
import {
  causeOf,
  isProblem,
  isWritable,
  measure,
  mediaTypeOf,
  readTextBytes,
  refuseFor,
  replaceFile,
  stampOf,
} from './disk.ts'
import { decodeText, encodeText, type TextFile } from './text-file.ts'

/** Typing reaches the disk this soon after it starts, and this often while it lasts. */
const saveMs = 300
/** A save costs in step with the file's length, so each this many characters add a millisecond to the wait. */
const charactersPerMs = 5000
const retryMs = 3000

/** A write that Wireroom is about to make. `path` is real. */
export interface OwnWrite {
  path: string
  /** Absent for a new file. */
  before?: Buffer
  after: Buffer
}

export const tooLargeToSave = refuse(
  'too_large',
  `A file in the editor holds ${limits.editableFileBytes / 2 ** 20} MB at most.`,
)

/**
 * One open file, as a Yjs text that is kept in step with the disk. The disk is the truth: the text is always
 * what the file last held, plus typing that is not saved yet. That typing outlasts a file that goes missing.
 */
export class Room extends EventEmitter<{ state: []; saved: []; writing: [OwnWrite] }> {
  readonly id = randomId()
  readonly doc = new Y.Doc()
  state: FileState = { type: 'text', writable: false }
  /** The text as of the last time that it equalled the file. */
  saved = Y.snapshot(this.doc)
  readonly #text = this.doc.getText(roomText)
  #bytes: Buffer = Buffer.alloc(0)
  #file: TextFile = decodeText(this.#bytes)
  #stamp = ''
  #typed = false
  #timer: NodeJS.Timeout | undefined

  /** `path` is real. */
  constructor(
    readonly path: string,
    private readonly savesInPlace: () => boolean = () => false,
  ) {
    super()
    this.setMaxListeners(0)
    this.doc.on('update', (_, origin) => {
      if (origin === this) return
      this.#typed = true
      this.#saveSoon(saveMs + this.length / charactersPerMs)
    })
    this.refresh()
  }

  get text(): string {
    return this.#typed ? this.#text.toString() : this.#file.text
  }

  get length(): number {
    return this.#text.length
  }

  get isSaved(): boolean {
    return !this.#typed
  }

  /** Takes in what the disk holds now. */
  refresh(): void {
    this.#stamp = stampOf(this.path)
    const mime = mediaTypeOf(this.path)
    const found = mime ? measure(this.path, limits.uploadBytes) : readTextBytes(this.path)
    if (isProblem(found)) this.#setState(found)
    else if ('size' in found)
      this.#setState({ type: 'media', mime: mime ?? '', ...found, version: this.#stamp })
    else {
      if (!found.equals(this.#bytes)) this.#absorb(found)
      const { unsaved } = this.state.type === 'text' ? this.state : {}
      this.#setState({ type: 'text', writable: isWritable(this.path), unsaved })
    }
    if (this.#typed) this.#saveSoon(saveMs)
  }

  /** Why the file cannot be read, or changed, as text. */
  check(access: 'read' | 'write'): Refusal | undefined {
    const { state } = this
    const name = `"${basename(this.path)}"`
    if (isProblem(state)) return refuseFor(state)
    if (state.type === 'media') return refuse('invalid', `${name} is not text: it is ${state.mime}.`)
    if (access === 'write' && !state.writable) return refuse('forbidden', `${name} is read-only on disk.`)
    return undefined
  }

  /** Changes the text, typing included, and saves it. After a refusal, nothing has changed. */
  change(edit: (text: string) => string | Refusal): Refusal | undefined {
    // Another program that writes in the very moment of a save goes first, and the save starts again.
    for (let attempt = 0; attempt < 5; attempt++) {
      this.refresh()
      const text = this.check('write') ?? edit(this.text)
      const written = isRefusal(text) ? text : this.#write(text)
      if (written !== false) return written === true ? undefined : written
    }
    return refuse('busy', `Another program keeps writing "${basename(this.path)}".`)
  }

  save(): void {
    const refusal = this.#typed ? this.change((text) => text) : undefined
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!refusal) return
    if (this.state.type === 'text') this.#setState({ ...this.state, unsaved: refusal.message })
    this.#saveSoon(retryMs)
  }

  /** Takes the unsaved typing to the room of the file's new path. */
  handOver(next: Room): void {
    if (!this.#typed || next.change((text) => merge(this.#file.text, this.text, text).text)) return
    this.#become(this.#file.text)
    this.#markSaved()
  }

  close(): void {
    clearTimeout(this.#timer)
    this.doc.destroy()
  }

  #absorb(bytes: Buffer): void {
    const file = decodeText(bytes)
    const { text } = merge(this.#file.text, this.text, file.text)
    this.#become(text)
    this.#bytes = bytes
    this.#file = file
    if (text === file.text) this.#markSaved()
  }

  #write(text: string): boolean | Refusal {
    const after = text === this.#file.text ? this.#bytes : encodeText(this.#file, text)
    if (after.length > limits.editableFileBytes) return tooLargeToSave
    if (after !== this.#bytes) {
      this.emit('writing', { path: this.path, before: this.#bytes, after })
      try {
        if (!replaceFile(this.path, after, this.#stamp, { inPlace: this.savesInPlace() })) return false
      } catch (error) {
        return refuse('unavailable', `"${basename(this.path)}" could not be saved: ${causeOf(error)}.`)
      }
      this.#stamp = stampOf(this.path)
    }
    const file = decodeText(after)
    this.#become(file.text)
    this.#bytes = after
    this.#file = file
    this.#markSaved()
    return true
  }

  /** Only what differs is rewritten, so that little is sent and cursors stay where they are. */
  #become(text: string): void {
    const edits = difference(this.text, text).reverse()
    this.doc.transact(() => {
      for (const { from, to, insert } of edits) {
        this.#text.delete(from, to - from)
        // A slice of a string keeps all of that string in memory, so each change would keep a whole file.
        this.#text.insert(from, structuredClone(insert))
      }
    }, this)
  }

  #markSaved(): void {
    this.#typed = false
    this.saved = Y.snapshot(this.doc)
    if (this.state.type === 'text') this.#setState({ ...this.state, unsaved: undefined })
    this.emit('saved')
  }

  #saveSoon(ms: number, yields = 4): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      // A change that the watcher has not reported yet may be only half written.
      if (yields > 0 && stampOf(this.path) !== this.#stamp) this.#saveSoon(saveMs, yields - 1)
      else this.save()
    }, ms).unref()
  }

  #setState(state: FileState): void {
    if (isDeepStrictEqual(state, this.state)) return
    this.state = state
    this.emit('state')
  }
}
