import { type RoomNews, roomText } from '@wireroom/protocol'
import { type SimpleDiff, simpleDiffString } from 'lib0/diff'
import { Awareness } from 'y-protocols/awareness'
import * as Y from 'yjs'

const fromRunner = Symbol('runner')

export interface RemoteCursor {
  seat: number
  user: { name: string; color?: string }
  cursor: unknown
}

/** The page's copy of one room, which knows how much of this person's typing has reached the disk. */
export class RoomCopy {
  // Deleted text is kept, so that the text as last saved can be read back.
  readonly doc = new Y.Doc({ gc: false })
  readonly text = this.doc.getText(roomText)
  readonly awareness = new Awareness(this.doc)
  /** This person's updates that are not known to be on disk. */
  unsaved: Uint8Array[] = []
  #saved = Y.emptySnapshot

  constructor(
    readonly id: string,
    onTyped: () => void,
  ) {
    this.doc.on('update', (update, origin) => {
      if (origin === fromRunner) return
      this.unsaved.push(update)
      onTyped()
    })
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

  /** What a new room needs to merge this one's unsaved typing. */
  typing(): { base: string; typed: SimpleDiff<string> } {
    const base = Y.createDocFromSnapshot(this.doc, this.#saved).getText(roomText).toString()
    return { base, typed: simpleDiffString(base, this.text.toString()) }
  }
}
