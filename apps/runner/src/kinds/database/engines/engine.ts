import type { QueryResult } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import type { RowLimit } from './rows.ts'

export interface Statement {
  /** One statement. With `writes`, any number, and the result is that of the last one that gives rows. */
  sql: string
  writes: boolean
  limit: RowLimit
}

/**
 * A refusal's code says what happened: `forbidden`, it does more than read; `invalid`, the engine found fault
 * with it; `unavailable`, the database is out of reach.
 */
export type Outcome = QueryResult | Refusal

/** Runs one statement at a time. Without `writes`, a statement cannot write, whatever it says. */
export interface Connection {
  /** Never rejects. A read that passes its limit is ended there, and a write goes on to its end. */
  run(statement: Statement): Promise<Outcome>
  /** Clears what a read left behind, and says whether another may follow. */
  reset(): Promise<boolean>
  readonly isOpen: boolean
  /** Also ends a statement that is running, on the server too. */
  close(): void
}

export interface TableName {
  schema: string
  table: string
}

/** SQL that asks an engine about itself, and the columns that it must answer with. */
export interface Catalog {
  /** The product and its version; whether this is a superuser. */
  server: string
  /** Schema; name; whether it is a view; whether its name alone finds it. */
  tables: string
  /** One value, which changes when a table's columns or keys do. */
  revision: string
  /** In order: name; type; nullable; default; how it is generated. */
  columns(table: TableName): string
  /** For each column of each, in order: the index's name; the column; unique; primary; its condition. */
  indexes(table: TableName): string
  /** For each column of each, in order: the key's id; the column; the other table; its column. */
  foreignKeys(table: TableName): string
  /** Shows a plan and runs nothing. Its options are closed, so the statement after it can add none. */
  explain: string
  quote(name: string): string
}

export interface Engine {
  catalog: Catalog
  /** Its connections keep nothing between statements, so any of them can take a read or a write. */
  stateless?: true
  /** `target` is a file's path or a server's URL. Never rejects. */
  connect(target: string, writes: boolean): Promise<Connection | Refusal>
}

export const connectMs = 10_000

export const notOnlyReading = (reason: string): Refusal =>
  refuse('forbidden', `This does more than read: ${reason}`)
export const notAQuery = notOnlyReading('it is not a query.')
export const oneAtATime = refuse(
  'invalid',
  'A read is one statement, and this holds several. Run each by itself.',
)
export const openTransaction = refuse(
  'invalid',
  'The transaction was left open, so it was rolled back. Send BEGIN, its statements and COMMIT together.',
)
export const rowTooLarge = refuse(
  'too_large',
  'One row is too large to return. Select part of its long values.',
)

export const connectionLost = (writes: boolean): Refusal =>
  refuse(
    'unavailable',
    `The connection was lost. ${writes ? 'Check whether the statement took effect.' : 'Try again.'}`,
  )

export const doubleQuoted = (name: string): string => `"${name.replaceAll('"', '""')}"`
