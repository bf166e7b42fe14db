// The `sqlite3` program takes "text" for a string where no column has that name. The driver is built not to and has
// no switch, so those strings get single quotes here.
import type Database from 'better-sqlite3'
import { doubleQuoted } from './engine.ts'
import { type Token, tokensOf } from './sqlite-text.ts'

/** Prepares a statement, and throws if it cannot be. */
type Attempt = (sql: string) => unknown

/** The text in double quotes that an error is about. */
const stringIn = (error: unknown): string | undefined =>
  /no such column: "(.*)" - should this be a string literal/s.exec((error as Error).message)?.[1]

export const isAboutQuotes = (error: unknown): boolean => stringIn(error) !== undefined

function obstacleTo(attempt: Attempt, sql: string): string | undefined {
  try {
    attempt(sql)
    return undefined
  } catch (error) {
    return stringIn(error)
  }
}

/**
 * The same name may also be a column elsewhere in the SQL, so SQLite is asked about each use. Backquotes mean the
 * same as double quotes and only change the error's words, which shows the use that the error is about.
 */
export function withSingleQuotes(written: string, attempt: Attempt): string {
  for (let sql = written; ; ) {
    const text = sql.includes('"') ? obstacleTo(attempt, sql) : undefined
    if (text === undefined) return sql
    const requoted = ({ from, to }: Token, quote: string) =>
      sql.slice(0, from) + quote + text.replaceAll(quote, quote + quote) + quote + sql.slice(to)
    const uses = tokensOf(sql).filter((token) => token.text === doubleQuoted(text))
    // SQLite goes through most lists from the start, and through a compound SELECT from its end.
    const likeliestFirst = [...uses.slice(0, 1), ...uses.slice(1).reverse()]
    const string = likeliestFirst.find((use) => obstacleTo(attempt, requoted(use, '`')) === undefined)
    // Then it is in a view or a trigger that the SQL uses.
    if (!string) return sql
    sql = requoted(string, "'")
  }
}

/** Does some work while temporary copies with single quotes hide the stored views. The file stays as it is. */
export function withViewsRequoted<Result>(db: Database.Database, work: () => Result): Result {
  const views = db
    .prepare<[], { name: string; sql: string }>(
      "SELECT name, sql FROM main.sqlite_schema WHERE type = 'view'",
    )
    .all()
  const drop = (name: string) => db.exec(`DROP VIEW IF EXISTS temp.${doubleQuoted(name)}`)
  const copy = (name: string, sql: string) =>
    drop(name)
      .prepare(sql.replace(/^CREATE /i, 'CREATE TEMP '))
      .run()
  try {
    for (const { name, sql } of views) copy(name, sql)
    // A view's own strings show only once those of the views that it reads are mended.
    for (let isChanged = true; isChanged; ) {
      isChanged = false
      for (const view of views.filter(({ sql }) => sql.includes('"'))) {
        const mended = withSingleQuotes(view.sql, (sql) => {
          copy(view.name, sql)
          db.prepare(`SELECT * FROM temp.${doubleQuoted(view.name)}`)
        })
        isChanged ||= mended !== view.sql
        view.sql = mended
        copy(view.name, mended)
      }
    }
    return work()
  } finally {
    for (const { name } of views) drop(name)
  }
}
