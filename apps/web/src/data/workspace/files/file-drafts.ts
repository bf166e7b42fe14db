// Typing in files that is not on disk yet, stored in this browser so that it outlasts the page.
import * as idb from 'lib0/indexeddb'
import type { FileAddress } from './file-address.ts'
import type { PackedCopy } from './room-copy.ts'

const database = 'wireroom-file-drafts'
const table = 'drafts'

export interface FileDraft {
  version: 1
  /** New at each write, so a tab that has sent a draft never deletes what another tab has added to it. */
  key: string
  workspace: string
  person: string
  address: FileAddress
  copy: PackedCopy
}

let opening: Promise<IDBDatabase> | undefined

async function transact(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  opening ??= idb.openDB(database, (db) => db.createObjectStore(table, { keyPath: 'key' }))
  return (await opening).transaction(table, mode).objectStore(table)
}

/** Everyone's, in every Workspace. A browser that refuses storage has none. */
export async function fileDrafts(): Promise<FileDraft[]> {
  const all: FileDraft[] = await transact('readonly')
    .then(idb.getAll)
    .catch(() => [])
  return all.filter(({ version }) => version === 1)
}

/** Deletes one draft and adds another, in one step. Writes happen in the order asked. Says whether it succeeded. */
export async function replaceDraft(old: string | undefined, draft?: FileDraft): Promise<boolean> {
  if (!old && !draft) return true
  try {
    const drafts = await transact('readwrite')
    if (old) drafts.delete(old)
    if (draft) drafts.put(draft)
    const { transaction } = drafts
    // Or the write would wait for this page once more, and be abandoned if that closes.
    transaction.commit()
    return await new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true)
      transaction.onabort = () => resolve(false)
    })
  } catch {
    return false
  }
}

export async function deleteFileDrafts(drafts: FileDraft[]): Promise<void> {
  await Promise.all(drafts.map(({ key }) => replaceDraft(key)))
}
