// What the `sqlite3` program adds to SQLite, and people's queries and constraints therefore use.
import type Database from 'better-sqlite3'

function* series(start: unknown, stop: unknown, step: unknown): Generator<[bigint]> {
  if (start === undefined) throw new Error('first argument to "generate_series()" missing or unusable')
  if ([start, stop, step].includes(null)) return
  const integerOf = (value: unknown) =>
    typeof value === 'bigint' ? value : BigInt(Math.trunc(Number(value)) || 0)
  const [last, by] = [integerOf(stop ?? 0xffffffff), integerOf(step ?? 1) || 1n]
  for (let value = integerOf(start); by > 0 ? value <= last : value >= last; value += by) yield [value]
}

export function addExtras(db: Database.Database): void {
  db.function('regexp', { deterministic: true }, (pattern, text) =>
    pattern === null || text === null ? null : BigInt(new RegExp(String(pattern), 's').test(String(text))),
  )
  db.table('generate_series', { columns: ['value'], parameters: ['start', 'stop', 'step'], rows: series })
}
