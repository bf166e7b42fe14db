import { openGraph } from '@wireroom/rules'
import { clearDocument, IndexeddbPersistence } from 'y-indexeddb'
import * as Y from 'yjs'
import { type Copy, databaseOf } from './copies.ts'
import { loseFileDrafts } from './files/lost-typing.ts'
import { keepLostEdits, type LostEdit } from './lost-edits.ts'
import { unsentEdits } from './unsent-edits.ts'
import { UnsentMarks } from './unsent-marks.ts'

/** Deletes this browser's copy of a Canvas. Its unsent edits can then never be sent, and are listed for the person. */
export async function removeCopy(copy: Copy, why: LostEdit['why']): Promise<void> {
  if (new UnsentMarks(copy).all.size > 0) await listUnsent(copy, why)
  await loseFileDrafts(copy.workspace, why)
  await clearDocument(databaseOf(copy))
}

async function listUnsent(copy: Copy, why: LostEdit['why']): Promise<void> {
  const doc = new Y.Doc()
  const storage = new IndexeddbPersistence(databaseOf(copy), doc)
  await storage._db.then(() => storage.whenSynced)
  // Meanwhile another tab may have listed them, or the person may have signed out.
  const marks = new UnsentMarks(copy)
  marks.applyLastEdits(doc)
  const edits = unsentEdits(openGraph(doc), marks.all).map((edit) => ({ ...edit, why }))
  keepLostEdits(copy.workspace, edits)
  marks.clear()
  doc.destroy()
}
