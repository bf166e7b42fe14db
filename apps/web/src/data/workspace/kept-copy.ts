import type { Graph } from '@wireroom/graph'
import { IndexeddbPersistence } from 'y-indexeddb'
import { applyUpdate, type Doc, encodeStateAsUpdate } from 'yjs'
import { handOver } from '../../ui/state/hand-over.ts'
import { type Copy, databaseOf } from './copies.ts'
import { removalsDone } from './ended-copies.ts'
import { keepLostEdits } from './lost-edits.ts'
import { watchLostWriting } from './lost-writing.ts'
import type { SaveTracker } from './save-tracker.ts'
import { type Marks, UnsentMarks } from './unsent-marks.ts'

/**
 * Loads this browser's copy into the graph's document, and keeps it up to date until that is destroyed.
 * `onRemoved` hears that another tab has deleted the copy: the edits that this page holds must then not be sent.
 */
export async function keepCopy(
  copy: Copy,
  graph: Graph,
  saves: SaveTracker,
  onRemoved: () => void,
): Promise<void> {
  const { doc } = graph
  await removalsDone()
  if (doc.isDestroyed) return

  const marks = new UnsentMarks(copy)
  doc.on('update', (_update, _origin, _doc, { local, beforeState }) => {
    if (local) marks.add(doc.clientID, beforeState.get(doc.clientID) ?? 0)
  })
  saves.state.subscribe(() => saves.state.get() === 'saved' && marks.clear())
  watchLostWriting(graph, marks.all, (edits) => keepLostEdits(copy.workspace, edits))

  const storage = new IndexeddbPersistence(databaseOf(copy), doc)
  // A browser that refuses storage still works online.
  const database = await storage._db.catch(() => undefined)
  if (!database) return
  database.addEventListener('versionchange', () => {
    void storage.destroy()
    onRemoved()
  })
  await storage.whenSynced
  if (doc.isDestroyed) return
  marks.applyLastEdits(doc)
  guardLastEdits(doc, database, marks)

  const stopHandingOver = handOverEdits(copy, doc, marks, saves)
  database.addEventListener('versionchange', stopHandingOver)
  doc.on('destroy', stopHandingOver)
}

/** Another tab on the same copy sends the edits that this one closes on, and this one sends theirs. */
function handOverEdits(copy: Copy, doc: Doc, marks: UnsentMarks, saves: SaveTracker): () => void {
  return handOver<{ unsent: Marks; state: Uint8Array }>(`wireroom-edits.v1/${databaseOf(copy)}`, {
    leave: () => (marks.all.size > 0 ? { unsent: marks.all, state: encodeStateAsUpdate(doc) } : undefined),
    take({ unsent, state }) {
      for (const [client, clock] of unsent) marks.add(client, clock)
      applyUpdate(doc, state)
      // The marks must be cleared even if this page had all of it already.
      saves.edited()
    },
  })
}

/** Each edit takes IndexedDB a moment, so a page that closes hands those that are still on their way to `marks`. */
function guardLastEdits(doc: Doc, database: IDBDatabase, marks: UnsentMarks): void {
  const underWay: Uint8Array[] = []
  const aborter = new AbortController()
  const stop = () => aborter.abort()
  function awaitWrites() {
    const { length } = underWay
    // It ends after every write that began before it.
    database.transaction('updates').oncomplete = () => {
      underWay.splice(0, length)
      if (underWay.length > 0 && !aborter.signal.aborted) awaitWrites()
    }
  }
  doc.on('update', (update, _origin, _doc, { local }) => {
    if (local && !aborter.signal.aborted && underWay.push(update) === 1) awaitWrites()
  })
  addEventListener('pagehide', () => marks.keepLastEdits(doc.clientID, underWay), { signal: aborter.signal })
  database.addEventListener('versionchange', stop)
  doc.on('destroy', stop)
}
