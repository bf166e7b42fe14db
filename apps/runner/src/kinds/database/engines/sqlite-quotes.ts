// The `sqlite3` program takes "text" for a string where no column has that name. The driver is built not to and has
// no switch, so those strings get single quotes here.
import type Database from 'better-sqlite3'
import { doubleQuoted } from './engine.ts'
import { type Token, tokensOf } from './sqlite-text.ts'

/** Prepares a statement, and throws if it cannot be. */
type Attempt = (sql: string) => unknown

/** The text in double quotes that an error is about. */
const stringIn = (error: unknown): string | undefined =>
  /^no such column: "(.*)" - should this be a string literal/s.exec((error as Error).message)?.[1]

export const isAboutQuotes = (error: unknown): boolean => stringIn(error) !== undefined

function obstacleTo(attempt: Attempt, sql: string): string | undefined {
  try {
    attempt(sql)
    return undefined
  } catch (error) {
    return stringIn(error)
  }
}

/** The same name may also be a column elsewhere in the SQL, so SQLite is asked about each use. */
export function withSingleQuotes(sql: string, attempt: Attempt): string {
  const text = sql.includes('"') ? obstacleTo(attempt, sql) : undefined
  if (text === undefined) return sql
  const literal = `'${text.replaceAll("'", "''")}'`
  const requoted = (tokens: Token[]) =>
    tokens.reduceRight((all, { from, to }) => all.slice(0, from) + literal + all.slice(to), sql)
  const uses = tokensOf(sql).filter((token) => token.text === doubleQuoted(text))
  // Then it is in a view or a trigger that the SQL uses.
  if (obstacleTo(attempt, requoted(uses)) === text) return sql
  const strings = uses.filter(
    (use) => obstacleTo(attempt, requoted(uses.filter((each) => each !== use))) === text,
  )
  return strings.length > 0 ? withSingleQuotes(requoted(strings), attempt) : sql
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
