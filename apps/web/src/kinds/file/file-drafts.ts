// Typing in files that is not on disk yet, stored in this browser so that it outlasts the page.
import { randomId } from '@wireroom/graph'
import * as idb from 'lib0/indexeddb'
import type { PackedCopy } from './room-copy.ts'
import type { FileAddress } from './shared-file.ts'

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
  /** Its author could not edit when it was next opened, so it is never sent. */
  isRefused?: boolean
}

export type NewDraft = Omit<FileDraft, 'version' | 'key'>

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

/** Deletes one draft and adds another, in one step. Answers with the key of what is stored then. May throw. */
export async function replaceDraft(old: string | undefined, draft?: NewDraft): Promise<string | undefined> {
  const drafts = await transact('readwrite')
  const key = draft && randomId()
  if (old) drafts.delete(old)
  if (draft) drafts.put({ ...draft, version: 1, key })
  const { transaction } = drafts
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve
    transaction.onabort = () => reject(transaction.error)
  })
  return key
}

export async function deleteFileDrafts(unwanted: (draft: FileDraft) => boolean = () => true): Promise<void> {
  await Promise.allSettled((await fileDrafts()).filter(unwanted).map(({ key }) => replaceDraft(key)))
}
