import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { randomId } from '@wireroom/graph'
import type { BatchResult } from '@wireroom/rules'
import type { Store } from '../../platform/store/store.ts'
import { putStaged } from '../../platform/system/overwrite.ts'

/** A file's whole new content. `path` is absolute, with links resolved. */
export interface FileWrite {
  path: string
  content: string | Uint8Array
  /** For a guarded file, whose read-only mounts a rename would drop. */
  inPlace?: boolean
}

export interface Receipt {
  actor: string
  key: string
  /** Of the operations, so that a key that is used again for other ones can be told apart. */
  hash: string
  result: BatchResult
}

interface Staged {
  files: { path: string; staged: string; inPlace?: boolean }[]
  /** Folders that staging makes, the deepest first. */
  folders: string[]
}

/** How long a batch's key is remembered. */
export const receiptMs = 24 * 60 * 60_000

/**
 * Makes a batch's files and its document update one unit. Files are first written beside their targets. The
 * update reaching this journal is the commit: after a crash, a batch that has one rolls forward, and a batch
 * that has none is swept away.
 */
export class Journal {
  constructor(
    private readonly store: Store,
    private readonly onFault: (error: unknown) => void,
  ) {
    store.migrate('batches', [
      `CREATE TABLE batch_journal (id TEXT PRIMARY KEY, staged TEXT NOT NULL, yjs_update BLOB) STRICT;
       CREATE TABLE batch_receipts (
         actor TEXT NOT NULL, key TEXT NOT NULL, hash TEXT NOT NULL, result TEXT NOT NULL, at INTEGER NOT NULL,
         PRIMARY KEY (actor, key)) STRICT;
       CREATE INDEX batch_receipts_by_age ON batch_receipts (at)`,
    ])
    // Updates of a document that is gone, files staged in a project that may have moved, and answers about both.
    if (store.isRestored) store.db.exec('DELETE FROM batch_journal; DELETE FROM batch_receipts')
  }

  receipt(actor: string, key: string): Pick<Receipt, 'hash' | 'result'> | undefined {
    const row = this.store.db
      .prepare<[string, string, number], { hash: string; result: string }>(
        'SELECT hash, result FROM batch_receipts WHERE actor = ? AND key = ? AND at > ?',
      )
      .get(actor, key, Date.now() - receiptMs)
    return row && { hash: row.hash, result: JSON.parse(row.result) }
  }

  /** Opens an entry and stages its files. If a write fails, it throws, and nothing remains. */
  stage(writes: readonly FileWrite[]): string {
    const id = randomId()
    const files = writes.map((write) => ({
      ...write,
      staged: join(dirname(write.path), `.${basename(write.path).slice(0, 50)}.${randomId()}.wireroom`),
    }))
    const folders = [...new Set(writes.flatMap(({ path }) => missingFolders(dirname(path))))]
    const staged: Staged = {
      files: files.map(({ content, ...names }) => names),
      folders: folders.sort((a, b) => b.length - a.length),
    }
    this.store.db.prepare('INSERT INTO batch_journal VALUES (?, ?, NULL)').run(id, JSON.stringify(staged))
    try {
      for (const file of files) {
        mkdirSync(dirname(file.path), { recursive: true })
        writeFileSync(file.staged, file.content, { flag: 'wx', flush: true })
        if (existsSync(file.path)) chmodSync(file.staged, statSync(file.path).mode)
      }
      for (const { path } of files) checkPlace(path)
    } catch (error) {
      this.#sweep(id, staged)
      throw error
    }
    return id
  }

  commit(id: string, update: Uint8Array, receipt: Receipt | undefined): void {
    const { db } = this.store
    const now = Date.now()
    db.transaction(() => {
      db.prepare('UPDATE batch_journal SET yjs_update = ? WHERE id = ?').run(update, id)
      if (!receipt) return
      const { actor, key, hash, result } = receipt
      db.prepare('DELETE FROM batch_receipts WHERE at <= ?').run(now - receiptMs)
      db.prepare('REPLACE INTO batch_receipts VALUES (?, ?, ?, ?, ?)').run(
        actor,
        key,
        hash,
        JSON.stringify(result),
        now,
      )
    })()
    const staged = db
      .prepare<[string], string>('SELECT staged FROM batch_journal WHERE id = ?')
      .pluck()
      .get(id)
    if (staged) this.#publish(JSON.parse(staged))
  }

  /** Call once sync has the update on disk. */
  close(id: string): void {
    this.store.eventually(() => this.store.db.prepare('DELETE FROM batch_journal WHERE id = ?').run(id))
  }

  /** Settles the files of what a crash left open, and returns the committed batches for the document. */
  recover(): { id: string; update: Uint8Array }[] {
    const open = this.store.db
      .prepare<[], { id: string; staged: string; yjs_update: Buffer | null }>(
        'SELECT * FROM batch_journal ORDER BY rowid',
      )
      .all()
    return open.flatMap(({ id, staged, yjs_update: update }) => {
      if (update) this.#publish(JSON.parse(staged))
      else this.#sweep(id, JSON.parse(staged))
      return update ? { id, update } : []
    })
  }

  /** The batch is past refusing, so a file that cannot take its place stays beside it, and stops nothing. */
  #publish({ files }: Staged): void {
    for (const { path, staged, inPlace = false } of files) {
      try {
        if (existsSync(staged)) putStaged(staged, path, inPlace)
      } catch (error) {
        this.onFault(error)
      }
    }
  }

  #sweep(id: string, { files, folders }: Staged): void {
    for (const { staged } of files) if (existsSync(staged)) rmSync(staged)
    for (const folder of folders) {
      try {
        rmdirSync(folder)
      } catch {
        // It was never made, or someone has put a file of their own in it since.
      }
    }
    this.close(id)
  }
}

/** Throws what the rename would, while the batch can still be refused: for too long a name, or a folder's. */
function checkPlace(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return
  throw Object.assign(new Error(`"${basename(path)}" would be both a file and a folder`), { code: 'EISDIR' })
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))]
}
