import { type RoomNews, roomText } from '@wireroom/protocol'
import { Awareness } from 'y-protocols/awareness'
import * as Y from 'yjs'

const fromRunner = Symbol('runner')

export interface RemoteCursor {
  seat: number
  user: { name: string; color?: string }
  cursor: unknown
}

/** A copy as the browser stores it. */
export interface PackedCopy {
  id: string
  state: Uint8Array
  saved: Uint8Array
  unsaved: Uint8Array[]
  merged: string | undefined
}

type Clocks = Map<number, number>

const covers = (all: Clocks, part: Clocks) => [...part].every(([id, clock]) => clock <= (all.get(id) ?? 0))
const clocksOf = (update: Uint8Array): Clocks => Y.decodeStateVector(Y.encodeStateVectorFromUpdate(update))

/** The page's copy of one room, which knows how much of this person's typing has reached the disk. */
export class RoomCopy {
  // Deleted text is kept, so that the text as last saved can be read back.
  readonly doc = new Y.Doc({ gc: false })
  readonly text = this.doc.getText(roomText)
  readonly awareness = new Awareness(this.doc)
  /** This person's updates that are not known to be on disk. */
  unsaved: Uint8Array[] = []
  onTyped = (): void => {}
  onCursor = (): void => {}
  #saved = Y.emptySnapshot
  /** The text as it last was merged into another room. */
  #merged: string | undefined

  constructor(readonly id: string) {
    this.doc.on('update', (update, origin) => {
      if (origin === fromRunner) return
      this.unsaved.push(update)
      this.onTyped()
    })
    this.awareness.on('change', (_: unknown, origin: unknown) => origin === 'local' && this.onCursor())
  }

  static unpack({ id, state, saved, unsaved, merged }: PackedCopy): RoomCopy {
    const copy = new RoomCopy(id)
    copy.receive({ update: state, saved })
    copy.unsaved = unsaved
    copy.#merged = merged
    return copy
  }

  static textOf(packed: PackedCopy): string {
    const { doc, text } = RoomCopy.unpack(packed)
    doc.destroy()
    return text.toString()
  }

  pack(): PackedCopy {
    const [state, saved] = [Y.encodeStateAsUpdate(this.doc), Y.encodeSnapshot(this.#saved)]
    return { id: this.id, state, saved, unsaved: this.unsaved, merged: this.#merged }
  }

  /**
   * Whether this is a copy of the room that has this id and state. A runner that has forgotten a save has read that
   * text from the file as new, so joining the two would double it.
   */
  isCopyOf(id: string, state: Uint8Array): boolean {
    return id === this.id && this.#merged === undefined && covers(clocksOf(state), this.#saved.sv)
  }

  /** A crash can lose other people's last keys, which this person's may stand on. They are sent back too. */
  offerWhatIsMissing(state: Uint8Array): void {
    const theirs = clocksOf(state)
    if (!covers(theirs, Y.snapshot(this.doc).sv))
      this.unsaved.push(Y.encodeStateAsUpdate(this.doc, Y.encodeStateVector(theirs)))
  }

  receive({ update, saved }: RoomNews): void {
    if (update) Y.applyUpdate(this.doc, update, fromRunner)
    if (!saved) return
    this.#saved = Y.decodeSnapshot(saved)
    this.unsaved = this.unsaved.filter((each) => !Y.snapshotContainsUpdate(this.#saved, each))
  }

  /** The editor draws cursors from an `Awareness`. Here only the runner fills it, so no page names itself. */
  showCursors(cursors: RemoteCursor[]): void {
    const { states, clientID } = this.awareness
    const removed = [...states.keys()].filter((id) => id !== clientID)
    for (const id of removed) states.delete(id)
    for (const { seat, ...state } of cursors) states.set(seat, state)
    this.awareness.emit('change', [
      { added: cursors.map(({ seat }) => seat), updated: [], removed },
      fromRunner,
    ])
  }

  /** What another room needs to merge the unsaved typing by its text. Call `onMerged` once it has. */
  typing(): { base: string; text: string; onMerged(): void } {
    const base = this.#merged ?? Y.createDocFromSnapshot(this.doc, this.#saved).getText(roomText).toString()
    const [text, count] = [this.text.toString(), this.unsaved.length]
    const onMerged = () => {
      this.#merged = text
      this.unsaved = this.unsaved.slice(count)
    }
    return { base, text, onMerged }
  }
}
