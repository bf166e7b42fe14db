// Strings in double quotes that a file's own triggers, views, tables and indexes hold, for statements that write.
import Database from 'better-sqlite3'
import { addExtras } from './sqlite-extras.ts'
import { isAboutQuotes, withSingleQuotes } from './sqlite-quotes.ts'

/** No SQL holds a NUL, and the line break ends a comment. */
const separator = '\n\0'

/**
 * Gives this connection a schema with single quotes, as far as `attempt` needs them. The file's own text is put back
 * before anything else can read it. SQLite keeps what it has read until the schema next changes.
 */
export function requoteInMemory(db: Database.Database, attempt: () => unknown): void {
  db.transaction(() => {
    const original = requoteSchema(db, attempt)
    storeSchema(db, original, 'OFF')
  })()
}

/** ALTER TABLE reads the stored text itself, so the quotes change for good, as they do when it renames a column. */
export function requoteForAlter(db: Database.Database, alter: () => unknown): void {
  db.transaction(() =>
    requoteSchema(db, () => {
      db.exec('SAVEPOINT wireroom_trial')
      try {
        alter()
      } finally {
        db.exec('ROLLBACK TO wireroom_trial; RELEASE wireroom_trial')
      }
    }),
  )()
}

/** VACUUM makes each table and index again from its stored text, so their quotes change for good too. */
export function requoteForVacuum(db: Database.Database): void {
  const definitions = "SELECT sql FROM main.sqlite_schema WHERE type IN ('table', 'index') AND sql NOT NULL"
  db.transaction(() =>
    requoteSchema(db, () => {
      const scratch = new Database(':memory:')
      addExtras(scratch)
      try {
        for (const sql of db.prepare<[], string>(definitions).pluck().all()) createIfAble(scratch, sql)
      } finally {
        scratch.close()
      }
    }),
  )()
}

/** SQLite's own tables, and those behind a virtual one, cannot be made by hand. */
function createIfAble(db: Database.Database, sql: string): void {
  try {
    db.exec(sql)
  } catch (error) {
    if (isAboutQuotes(error)) throw error
  }
}

interface Definition {
  rowid: bigint
  sql: string
}

/** Call it in a transaction. It throws if `attempt` still fails, and otherwise answers with the earlier text. */
function requoteSchema(db: Database.Database, attempt: () => unknown): Definition[] {
  const original = db
    .prepare<[], Definition>(`SELECT rowid, sql FROM main.sqlite_schema WHERE instr(sql, '"')`)
    .all()
  function attemptWith(joined: string): void {
    const texts = joined.split(separator)
    const changed = original.map(({ rowid, sql }, index) => ({ rowid, sql: texts[index] ?? sql }))
    storeSchema(db, changed, 'RESET')
    attempt()
  }
  attemptWith(withSingleQuotes(original.map(({ sql }) => sql).join(separator), attemptWith))
  return original
}

/** With `RESET`, the connection reads the schema again. */
function storeSchema(db: Database.Database, definitions: Definition[], then: 'RESET' | 'OFF'): void {
  db.unsafeMode(true).pragma('writable_schema = ON')
  try {
    const update = db.prepare('UPDATE main.sqlite_schema SET sql = :sql WHERE rowid = :rowid AND sql <> :sql')
    for (const definition of definitions) update.run(definition)
  } finally {
    db.pragma(`writable_schema = ${then}`)
    db.unsafeMode(false)
  }
}
