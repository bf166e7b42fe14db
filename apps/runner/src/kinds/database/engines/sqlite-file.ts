import { existsSync } from 'node:fs'
import type { SqlValue } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import Database from 'better-sqlite3'
import { notAQuery, notOnlyReading, type Outcome, oneAtATime, openTransaction } from './engine.ts'
import { exactBytes, exactFloat, exactInteger, Rows } from './rows.ts'
import type { SqliteRequest } from './sqlite.ts'

type Raw = bigint | number | string | Buffer | null

const quotedOrComment = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g
const namesAnotherFile = /(?:^|;)\s*(?:attach\b|vacuum\b[^;]*\binto\b)/i

/** Opens the file for this one statement, so that nothing carries over and a replaced file is noticed. */
export function runOnFile({ path, sql, writes, limit }: SqliteRequest): Outcome {
  if (!writes && !existsSync(path)) {
    return refuse('unavailable', `There is no file ${path}. Choose another, or create a table to make it.`)
  }
  // SQLite can forbid these by itself, but the driver has no switch for that.
  if (writes && namesAnotherFile.test(sql.replace(quotedOrComment, ' '))) {
    return refuse('invalid', 'A Database works on its own file only, so ATTACH and VACUUM INTO are refused.')
  }
  let db: Database.Database | undefined
  try {
    db = new Database(path, { readonly: !writes }).defaultSafeIntegers()
    const rows = new Rows(limit)
    return (writes ? write(db, sql, rows) : read(db, sql, rows)) ?? rows.result
  } catch (error) {
    return explain(error as Error & { code?: string }, db !== undefined, path)
  } finally {
    db?.close()
  }
}

function read(db: Database.Database, sql: string, rows: Rows): Refusal | undefined {
  const statement = prepareOne(db, sql)
  if (!statement) return oneAtATime
  if (!statement.readonly) return notOnlyReading('SQLite says that it writes.')
  if (!statement.reader) return notAQuery
  for (const row of rowsOf(statement, rows)) if (!rows.add(row, exact)) break
  return undefined
}

function write(db: Database.Database, sql: string, rows: Rows): Refusal | undefined {
  const statement = prepareOne(db, sql)
  if (statement?.reader) {
    // A write with RETURNING has made all of its changes before it gives its first row.
    for (const row of rowsOf(statement, rows)) if (!rows.add(row, exact)) break
  } else db.exec(sql)
  if (db.inTransaction) return openTransaction
  if (!statement?.readonly) rows.countChanged(Number(db.prepare('SELECT total_changes()').pluck().get()))
  return undefined
}

/** Undefined for several statements. */
function prepareOne(db: Database.Database, sql: string): Database.Statement | undefined {
  try {
    return db.prepare(sql)
  } catch (error) {
    if (error instanceof RangeError && error.message.includes('more than one statement')) return undefined
    throw error
  }
}

function rowsOf(statement: Database.Statement, rows: Rows): Iterable<Raw[]> {
  rows.begin(statement.columns().map(({ name }) => name))
  return statement.raw().iterate() as Iterable<Raw[]>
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
