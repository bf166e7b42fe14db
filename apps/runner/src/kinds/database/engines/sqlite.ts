// SQLite has no way to be interrupted from JavaScript, so it runs in a process that can be killed.

import { fork } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import type { QueryResult } from '@wireroom/protocol'
import { nodePath } from '@wireroom/protocol/node-path'
import { type ErrorCode, refuse } from '@wireroom/rules'
import {
  type Catalog,
  connectionLost,
  doubleQuoted,
  type Engine,
  type Outcome,
  type Statement,
} from './engine.ts'

export type SqliteRequest = Statement & { path: string }
export type SqliteAnswer = QueryResult | { error: { code: ErrorCode; message: string } }

const text = (value: string) => `'${value.replaceAll("'", "''")}'`

const catalog: Catalog = {
  server: "SELECT 'SQLite ' || sqlite_version(), 0",
  tables: `SELECT 'main', name, type = 'view', 1 FROM sqlite_schema
    WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`,
  columns: ({ table }) =>
    `SELECT name, type, NOT ("notnull" OR pk), dflt_value FROM pragma_table_xinfo(${text(table)}) WHERE hidden <> 1`,
  // A primary key that is the row id has no index, so the key is read from the columns.
  indexes: ({ table }) => `
    SELECT 'PRIMARY', name, 1, 1, pk FROM pragma_table_info(${text(table)}) WHERE pk UNION ALL
    SELECT i.name, coalesce(c.name, '(expression)'), i."unique", 0, c.seqno
    FROM pragma_index_list(${text(table)}) i, pragma_index_info(i.name) c WHERE i.origin <> 'pk' ORDER BY 1, 5`,
  foreignKeys: ({ table }) => `
    SELECT id, "from", "table", coalesce("to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1))
    FROM pragma_foreign_key_list(${text(table)}) k ORDER BY id, seq`,
  explain: 'EXPLAIN QUERY PLAN',
  quote: doubleQuoted,
}

export const engine: Engine = {
  catalog,
  stateless: true,
  async connect(path) {
    const child = fork(fileURLToPath(new URL('sqlite-process.js', import.meta.url)), {
      execPath: nodePath,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
    let answer = (_: Outcome) => {}
    let writes = false
    const lose = () => answer(connectionLost(writes))
    child.on('exit', lose).on('error', lose)
    child.on('message', (message: SqliteAnswer) =>
      answer('error' in message ? refuse(message.error.code, message.error.message) : message),
    )
    return {
      run: (statement) =>
        new Promise((resolve) => {
          answer = resolve
          writes = statement.writes
          child.send({ ...statement, path } satisfies SqliteRequest)
        }),
      reset: async () => true,
      get isOpen() {
        return child.connected && !child.killed
      },
      close: () => child.kill('SIGKILL'),
    }
  },
}
