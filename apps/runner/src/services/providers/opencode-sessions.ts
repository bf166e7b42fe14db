// OpenCode keeps all conversations in one SQLite database, each with the folder in which its tools then work.
import { existsSync, lstatSync } from 'node:fs'
import Database from 'better-sqlite3'
import { attempt } from '../../platform/system/attempt.ts'

type Row = Record<string, unknown>
type Found = { updated: number; directory: string }

/** Left behind, since they grant permissions or refer to what the other database lacks. */
const unportable = ['permission', 'revert', 'share_url', 'workspace_id']

export interface SessionStore {
  file: string
  /** False if a sandbox writes it. It must then be a plain file, with no view or trigger that could run for ever. */
  isTrusted: boolean
}

/** Nothing, if it has no conversations yet. */
function using<T>(
  { file, isTrusted }: SessionStore,
  readonly: boolean,
  work: (db: Database.Database) => T,
): T | undefined {
  if (!existsSync(file)) return undefined
  const unreadable = new Error(`${file} is not a database that Wireroom can read. Start a new conversation.`)
  const parts = ['', '-wal', '-shm', '-journal'].map((suffix) => attempt(() => lstatSync(file + suffix)))
  if (!isTrusted && parts.some((stats) => stats && !stats.isFile())) throw unreadable
  const db = new Database(file, { readonly, timeout: 2000 })
  try {
    db.pragma('trusted_schema = OFF')
    const has = (condition: string) => db.prepare(`SELECT 1 FROM sqlite_schema WHERE ${condition}`).get()
    if (!isTrusted && has("type IN ('view', 'trigger')")) throw unreadable
    if (!has("name = 'session'")) return undefined
    // Taking the lock first makes it wait for an OpenCode that is writing.
    return db.transaction(work)[readonly ? 'deferred' : 'immediate'](db)
  } finally {
    db.close()
  }
}

/** When the conversation last changed in this database, and where it works. */
export function findConversation(store: SessionStore, id: string): Found | undefined {
  const query = 'SELECT time_updated AS updated, directory FROM session WHERE id = ?'
  return using(store, true, (db) => db.prepare<[string], Found>(query).get(id))
}

export function copyConversation(from: SessionStore, to: SessionStore, id: string, project: string): void {
  const rows = using(from, true, (db) => {
    const sessions = 'SELECT id FROM session WHERE id = @id OR parent_id = @id'
    const select = (table: string, key: string) =>
      [
        table,
        db.prepare<object, Row>(`SELECT * FROM ${table} WHERE ${key} IN (${sessions})`).all({ id }),
      ] as const
    return [
      select('session', 'id'),
      ...['message', 'part', 'todo'].map((table) => select(table, 'session_id')),
    ]
  })
  if (!rows) return
  using(to, false, (db) => {
    db.prepare('DELETE FROM session WHERE id = @id OR parent_id = @id').run({ id })
    const insert = (table: string, row: Row) => {
      // The two databases may be of different versions.
      const columns = (db.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name)
      const names = columns.filter((name) => name in row && /^\w+$/.test(name) && !unportable.includes(name))
      const sql = `INSERT OR IGNORE INTO ${table} ("${names.join('", "')}") VALUES (${names.map(() => '?')})`
      return db.prepare(sql).run(names.map((name) => row[name])).changes > 0
    }
    const added = new Set<unknown>()
    for (const [table, each] of rows) {
      for (const row of each) {
        if (table === 'session') {
          insert('project', {
            id: row.project_id,
            worktree: project,
            sandboxes: '[]',
            time_created: row.time_created,
            time_updated: row.time_updated,
          })
          if (insert(table, row)) added.add(row.id)
        } else if (added.has(row.session_id)) insert(table, row)
      }
    }
  })
}

/** What OpenCode's own "move session" does. */
export function moveConversation(store: SessionStore, id: string, directory: string): void {
  using(store, false, (db) =>
    db
      .prepare('UPDATE session SET directory = @directory WHERE id = @id OR parent_id = @id')
      .run({ id, directory }),
  )
}
