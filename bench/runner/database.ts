// What does a query cost through Wireroom, and what do the worst ones cost everyone else?
import assert from 'node:assert/strict'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import mysql from 'mysql2/promise'
import pg from 'pg'
import { startMariadb, startPostgres } from '../../e2e/support/database-servers.ts'
import { startWireroom, type Wireroom } from '../../e2e/support/wireroom.ts'
import { alternate, budgetRow, millisecondsOf, type Row, timeRow } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

interface Subject {
  engine: string
  url?: string
  /** The bare driver, on a connection that stays open. */
  query(sql: string): Promise<unknown>
  close(): Promise<unknown>
}

const subjects: Record<string, (wireroom: Wireroom) => Promise<Subject>> = {
  async SQLite({ project }) {
    const db = new Sqlite(join(project, 'bench.db'))
    const query = async (sql: string) => (sql.startsWith('SELECT') ? db.prepare(sql).all() : db.exec(sql))
    return { engine: 'sqlite', query, close: async () => db.close() }
  },
  async PostgreSQL() {
    const server = await startPostgres()
    const client = new pg.Client(server.url)
    await client.connect()
    const close = () => client.end().then(() => server.dispose())
    return { engine: 'postgres', url: server.url, query: (sql) => client.query(sql), close }
  },
  async MariaDB() {
    const server = await startMariadb()
    const client = await mysql.createConnection(server.url)
    const close = () => client.end().then(() => server.dispose())
    return { engine: 'mysql', url: server.url, query: (sql) => client.query(sql), close }
  },
}

const read = 'SELECT n, n * 2 FROM numbers WHERE n % 50 = 0 ORDER BY n'
const loads = {
  'an endless query': 'SELECT sum(a.n + b.n + c.n + d.n) FROM numbers a, numbers b, numbers c, numbers d',
  'million-row results': 'SELECT a.n, b.n FROM numbers a, numbers b',
}

async function measure(name: string, wireroom: Wireroom, { engine, url, query }: Subject): Promise<Row[]> {
  await query('CREATE TABLE numbers (n INTEGER PRIMARY KEY)')
  await query(`INSERT INTO numbers VALUES ${Array.from({ length: 1000 }, (_, n) => `(${n})`)}`)
  const Data = { kind: 'database', engine, path: url ? undefined : 'bench.db' }
  const ids = await wireroom.build(
    { Analyst: 'agent', Other: 'agent', Data, Note: 'note' },
    'Analyst - Data',
    'Other - Note',
  )
  const grant = (...connectors: string[]) =>
    wireroom.batch({ op: 'grant', agent: ids.Analyst, node: ids.Data, connectors })
  if (url) await wireroom.api(`POST W/nodes/${ids.Data}/secret`, { value: url })
  const [analyst, other] = [await wireroom.actAs(ids.Analyst), await wireroom.actAs(ids.Other)]
  const ask = (sql: string) => analyst.operate(ids.Data, 'db_read_query', { sql })
  const checkedCall = async () => assert.equal((await other.call('note_read', { node: ids.Note })).text, '')
  const calls = async (times: number[]) => {
    for (let count = 0; count < 30; count++) times.push(await millisecondsOf(checkedCall))
  }

  await grant('db-read-query')
  const reads = await alternate(
    250,
    async () => assert.equal((await ask(read)).rows.length, 20),
    () => query(read).then(checkedCall),
  )
  const rows = [
    timeRow(`${name}: a read through MCP, against the bare driver's plus a checked call`, reads, 1),
  ]

  let megabytes = 0
  for (const [load, sql] of Object.entries(loads)) {
    const times = { ours: [] as number[], peer: [] as number[] }
    for (let round = 0; round < 3; round++) {
      await calls(times.peer)
      await grant('db-read-query')
      // The query is sent again and again, until its connector is taken away.
      const loading = (async () => {
        let answer = await ask(sql)
        while (answer.limited) answer = await ask(sql)
        assert.equal(answer.error.code, 'no_connector')
      })()
      await calls(times.ours)
      megabytes = Math.max(megabytes, residentMegabytes(wireroom.pidOf('runner')))
      await grant()
      await loading
    }
    rows.push(timeRow(`${name}: another agent's call during ${load}, against none`, times, 2))
  }
  return [...rows, budgetRow(`${name}: the runner's memory during both`, megabytes, 250, 'MB')]
}

export async function database(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [name, open] of Object.entries(subjects)) {
    const wireroom = await startWireroom()
    const subject = await open(wireroom)
    try {
      rows.push(...(await measure(name, wireroom, subject)))
    } finally {
      await wireroom.dispose()
      await subject.close()
    }
  }
  return rows
}
