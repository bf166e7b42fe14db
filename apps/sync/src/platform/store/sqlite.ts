import { type Refusal, refuse } from '@wireroom/rules'
import Sqlite from 'better-sqlite3'
import pLimit from 'p-limit'
import type { Database, Sql, Value } from './database.ts'
import { migrations } from './migrations.ts'

export function openSqlite(path: string): Database | Refusal {
  const file = new Sqlite(path)
  const refusal = migrate(file)
  if (refusal) {
    file.close()
    return refusal
  }

  const prepared = new WeakMap<TemplateStringsArray, Sqlite.Statement>()
  const run: Sql = async <Row>(text: TemplateStringsArray, ...values: Value[]) => {
    const statement = prepared.get(text) ?? file.prepare(text.join('?'))
    prepared.set(text, statement)
    if (statement.reader) return statement.all(...values) as Row[]
    statement.run(...values)
    return []
  }

  // There is one connection, so a statement that did not wait would join somebody else's transaction.
  const inTurn = pLimit(1)

  async function within<Result>(begin: () => Promise<unknown>, work: (sql: Sql) => Promise<Result>) {
    await begin()
    try {
      const result = await work(run)
      await run`commit`
      return result
    } finally {
      if (file.inTransaction) await run`rollback`
    }
  }

  return {
    isShared: false,
    sql: (text, ...values) => inTurn(() => run(text, ...values)),
    transaction: (work) => inTurn(() => within(() => run`begin immediate`, work)),
    snapshot: (work) => inTurn(() => within(() => run`begin`, work)),
    close: () => inTurn(async () => void file.close()),
  }
}

function migrate(file: Sqlite.Database): Refusal | undefined {
  const steps = migrations({ bytes: 'blob', keyOnly: 'without rowid' })
  const version = Number(file.pragma('user_version', { simple: true }))
  if (version > steps.length) {
    return refuse('conflict', `A newer Wireroom wrote ${file.name}, so upgrade Wireroom to open it.`)
  }
  file.pragma('journal_mode = wal')
  // The default for a write-ahead log survives a crash, but not a power cut.
  file.pragma('synchronous = full')
  file.pragma('foreign_keys = on')
  // What is deleted for good must not stay in a free page.
  file.pragma('secure_delete = on')
  file.transaction(() => {
    for (const step of steps.slice(version)) file.exec(step)
    if (version < steps.length) file.pragma(`user_version = ${steps.length}`)
  })()
}
