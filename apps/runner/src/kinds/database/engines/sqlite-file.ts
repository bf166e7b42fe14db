import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SqlValue } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import Database from 'better-sqlite3'
import {
  doubleQuoted,
  notAQuery,
  notOnlyReading,
  type Outcome,
  oneAtATime,
  openTransaction,
} from './engine.ts'
import { exactBytes, exactFloat, exactInteger, Rows } from './rows.ts'
import type { SqliteRequest } from './sqlite.ts'
import { addExtras } from './sqlite-extras.ts'
import { isAboutQuotes, withSingleQuotes, withViewsRequoted } from './sqlite-quotes.ts'
import { requoteForAlter, requoteForVacuum, requoteInMemory } from './sqlite-stored-quotes.ts'
import { conditionOf, expressionOf, outlineOf, statementsOf } from './sqlite-text.ts'

type Raw = bigint | number | string | Buffer | null

// Each of these is matched against a statement's outline.
const namesAnotherFile = /^(attach\b|vacuum\b.*\binto\b)/
/** SQLite does not count these as read-only, though they change nothing. */
const onlyTells = /^(explain\b|pragma (\S+ \. )?journal_mode$)/
const fillsNewTable = /^create (temp(orary)? )?table [^(]* as /

/** Opens the file for this one statement, so that nothing carries over and a replaced file is noticed. */
export function runOnFile({ path, sql, writes, limit }: SqliteRequest): Outcome {
  if (!writes && !existsSync(path)) {
    return refuse('unavailable', `There is no file ${path}. Choose another, or create a table to make it.`)
  }
  const statements = statementsOf(sql)
  // SQLite can forbid these by itself, but the driver has no switch for that.
  if (writes && statements.some((each) => namesAnotherFile.test(outlineOf(each)))) {
    return refuse('invalid', 'A Database works on its own file only, so ATTACH and VACUUM INTO are refused.')
  }
  let db: Database.Database | undefined
  try {
    if (writes) mkdirSync(dirname(path), { recursive: true })
    db = open(path, writes)
    const rows = new Rows(limit)
    return (writes ? write(db, statements, rows) : read(db, statements, rows)) ?? rows.result
  } catch (error) {
    return explain(error as Error & { code?: string }, db !== undefined, path)
  } finally {
    db?.close()
  }
}

function open(path: string, writes: boolean): Database.Database {
  const db = new Database(path, { readonly: !writes }).defaultSafeIntegers()
  // Only the driver turns this on. With it, the DROP TABLE of a table's rebuild deletes the rows that refer to it.
  db.pragma('foreign_keys = OFF')
  addExtras(db)
  // For the catalog's queries.
  return db.function('wireroom_expression', expressionOf).function('wireroom_condition', conditionOf)
}

function read(db: Database.Database, [sql, ...more]: string[], rows: Rows): Refusal | undefined {
  if (more.length > 0) return oneAtATime
  if (sql === undefined) return undefined
  return withPrepared(db, sql, (statement) => {
    if (!statement.readonly && !onlyTells.test(outlineOf(sql)))
      return notOnlyReading('SQLite says that it writes.')
    return statement.reader ? collect(statement, rows) : notAQuery
  })
}

function write(db: Database.Database, statements: string[], rows: Rows): Refusal | undefined {
  const numberOf = (query: string) => Number(db.prepare(query).pluck().get())
  const tables = () =>
    db.prepare<[], string>("SELECT name FROM pragma_table_list WHERE name NOT GLOB 'sqlite_*'").pluck().all()
  for (const sql of statements) {
    let total = 0
    const earlier = fillsNewTable.test(outlineOf(sql)) ? tables() : undefined
    const { readonly } = withPrepared(db, sql, (statement) => {
      total = numberOf('SELECT total_changes()')
      // A write with RETURNING has made all of its changes before it gives its first row.
      if (statement.reader) collect(statement, rows)
      else db.exec(statement.source)
      return statement
    })
    if (readonly) continue
    // SQLite does not count the rows of a new table, and keeps the count of an earlier statement after one with none.
    const made = earlier && tables().find((name) => !earlier.includes(name))
    if (made) rows.countChanged(numberOf(`SELECT count(*) FROM ${doubleQuoted(made)}`))
    else rows.countChanged(numberOf(`SELECT iif(total_changes() > ${total}, changes(), 0)`))
  }
  return db.inTransaction ? openTransaction : undefined
}

function withPrepared<Result>(
  db: Database.Database,
  sql: string,
  use: (statement: Database.Statement) => Result,
): Result {
  const prepare = () => db.prepare(withSingleQuotes(sql, (text) => db.prepare(text)))
  const attempt = () => use(prepare())
  try {
    return attempt()
  } catch (error) {
    if (!isAboutQuotes(error)) throw error
  }
  // The double quotes are in something that the file stores.
  const [verb] = outlineOf(sql).split(' ')
  if (db.readonly || verb === 'select') return withViewsRequoted(db, attempt)
  if (verb === 'alter') requoteForAlter(db, () => prepare().run())
  else if (verb === 'vacuum') requoteForVacuum(db)
  else requoteInMemory(db, prepare)
  return attempt()
}

function collect(statement: Database.Statement, rows: Rows): undefined {
  rows.begin(statement.columns().map(({ name }) => name))
  for (const row of statement.raw().iterate() as Iterable<Raw[]>) if (!rows.add(row, exact)) break
}

function exact(raw: Raw): SqlValue {
  if (typeof raw === 'bigint') return exactInteger(raw)
  if (typeof raw === 'number') return exactFloat(raw)
  return Buffer.isBuffer(raw) ? exactBytes(raw) : raw
}

function explain({ code = '', message }: Error & { code?: string }, opened: boolean, path: string): Refusal {
  if (!opened || /^SQLITE_(NOTADB|CORRUPT|CANTOPEN|IOERR)/.test(code)) {
    return refuse(
      'unavailable',
      `${path} cannot be opened: ${message}. Choose a SQLite file in the settings.`,
    )
  }
  if (code.startsWith('SQLITE_BUSY'))
    return refuse('busy', 'Another program has the database locked. Try again.')
  return refuse('invalid', message)
}
