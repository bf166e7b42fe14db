// SQLite has no way to be interrupted from JavaScript, so it runs in a process that can be killed.

import { fork } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { nodePath } from '@wireroom/node/node-path'
import type { QueryResult } from '@wireroom/protocol'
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
  revision: 'PRAGMA schema_version',
  // A primary key that is the row id has no index, and numbers its rows by itself.
  columns: ({ table }) => `
    SELECT c.name, c.type, NOT ("notnull" OR pk), dflt_value, CASE
      WHEN hidden THEN 'always as ' || wireroom_expression(sql, c.name) || iif(hidden = 3, ' stored', ' virtual')
      WHEN pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk') THEN 'auto_increment' END
    FROM sqlite_schema t, pragma_table_xinfo(t.name) c
    WHERE t.name = ${text(table)} AND t.type IN ('table', 'view') AND hidden <> 1 ORDER BY cid`,
  indexes: ({ table }) => `
    SELECT 'PRIMARY', name, 1, 1, NULL, pk FROM pragma_table_info(${text(table)}) WHERE pk UNION ALL
    SELECT i.name, coalesce(c.name, '(expression)'), i."unique", 0,
      (SELECT wireroom_condition(sql) FROM sqlite_schema WHERE partial AND type = 'index' AND name = i.name), c.seqno
    FROM pragma_index_list(${text(table)}) i, pragma_index_info(i.name) c WHERE i.origin <> 'pk' ORDER BY 1, 6`,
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
