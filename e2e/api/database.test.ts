import { execFileSync } from 'node:child_process'
import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { readQueryResult, startQuery, testDatabase, watchQueries } from '@wireroom/protocol'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { checkConnectors } from '../support/connectors.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'
import { dialects } from './database-dialects.ts'

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom()
})
afterAll(() => wireroom.dispose())

async function addDatabase(path) {
  const ids = await wireroom.build(
    { Analyst: 'agent', Data: { kind: 'database', engine: 'sqlite', path } },
    'Analyst - Data',
  )
  await wireroom.batch({ op: 'grant', agent: ids.Analyst, node: ids.Data, connectors: ['db-full-access'] })
  const agent = await wireroom.actAs(ids.Analyst)
  const run = (sql) => agent.operate(ids.Data, 'db_run_query', { sql })
  expect(await run('CREATE TABLE t (x); INSERT INTO t VALUES (1)')).toMatchObject({ changed: 1 })
  return { ...ids, agent, run }
}

test('each connector allows its own operations and refuses all others', async () => {
  const { Analyst, Data } = await addDatabase('connectors.db')
  const calls = {
    db_list_tables: {},
    db_describe_table: { table: 't' },
    db_count_rows: { table: 't' },
    db_sample_rows: { table: 't' },
    db_explain: { sql: 'SELECT x FROM t' },
    db_read_query: { sql: 'SELECT x FROM t' },
    db_run_query: { sql: 'DELETE FROM t' },
  }
  const allows = {
    'db-list-tables': ['db_list_tables'],
    'db-describe-table': ['db_describe_table'],
    'db-count-rows': ['db_count_rows'],
    'db-sample-rows': ['db_sample_rows'],
    'db-explain': ['db_explain'],
    'db-read-query': ['db_read_query'],
    'db-run-query': ['db_run_query'],
    'db-full-access': Object.keys(calls),
  }
  await checkConnectors(wireroom, { agent: Analyst, node: Data, calls, allows })
})

test("a viewer sees an agent's query and rows, and can neither query nor set a secret", async () => {
  const { Data: node, run } = await addDatabase('watched.db')
  const token = await wireroom.invite('viewer', 'Guest')
  const viewer = await openLive(wireroom, token)
  const runs = {}
  void viewer.peer.watch(watchQueries, { node }, (changes) => void Object.assign(runs, changes))
  await run('SELECT x FROM t')
  const seen = () => Object.values(runs).find(({ sql }) => sql === 'SELECT x FROM t')
  await expect.poll(seen).toMatchObject({ by: { name: 'Analyst' }, ending: { rows: 1 } })
  expect(await viewer.peer.call(readQueryResult, { node, run: seen().id })).toMatchObject({ rows: [[1]] })
  expect(await viewer.peer.call(startQuery, { node, sql: 'SELECT 1' })).toMatchObject({ code: 'forbidden' })
  expect((await wireroom.request(`POST W/nodes/${node}/secret`, { value: null }, token)).status).toBe(403)
  viewer.close()
})

test('SQLite keeps to its own file, says when that is missing or no database, and recovers', async () => {
  const { Data: node, run } = await addDatabase('moving.db')
  const [file, other] = ['moving.db', 'other.db'].map((name) => join(wireroom.project, name))
  for (const sql of [`SELECT 1;/**/attach'${other}' AS o`, `VACUUM main INTO '${other}'`]) {
    expect((await run(sql)).error.message).toContain('its own file only')
  }
  expect(existsSync(other)).toBe(false)
  expect(await run("INSERT INTO t VALUES ('; ATTACH'); VACUUM")).toMatchObject({ changed: 1 })

  const live = await openLive(wireroom)
  const summary = () => live.statuses.get(node)?.summary
  renameSync(file, other)
  expect((await live.peer.call(testDatabase, { node })).problem).toContain('There is no file')
  wireroom.writeFile('moving.db', 'Just some notes, and no database at all.')
  await expect.poll(() => summary()?.detail).toContain('not a database')
  rmSync(file)
  renameSync(other, file)
  await expect.poll(summary).toMatchObject({ state: 'connected' })
  live.close()
})

test('a secret outlasts a crash, and an endless query does not', async () => {
  const { Data: node, agent } = await addDatabase('crash.db')
  const { Server } = await wireroom.build({ Server: { kind: 'database', engine: 'postgres' } })
  // A socket in an empty folder, so that nothing is dialled.
  await wireroom.api(`POST W/nodes/${Server}/secret`, {
    value: `postgres://owner@/shop?host=${wireroom.home}`,
  })

  agent.operate(node, 'db_read_query', { sql: dialects.sqlite.endless }).catch(() => {})
  const processes = () =>
    execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,time='], { encoding: 'utf8' })
      .split('\n')
      .map((row) => row.trim().split(/\s+/))
  const runner = String(wireroom.pidOf('runner'))
  const spinning = () =>
    processes().find(([, parent, , time]) => parent === runner && /[1-9]/.test(time))?.[0]
  await expect.poll(spinning).toBeDefined()
  const pid = spinning()
  await wireroom.crash()
  await expect
    .poll(() => processes().some(([each, , state]) => each === pid && !state.startsWith('Z')))
    .toBe(false)

  await wireroom.start()
  const live = await openLive(wireroom)
  expect(await live.peer.call(testDatabase, { node: Server })).toMatchObject({
    address: 'localhost:5432/shop',
  })
  live.close()
})

test.runIf(needs('sqlite3'))('a file whose tables hold strings in double quotes can be rebuilt', async () => {
  const schema = `CREATE TABLE lamp (id INTEGER PRIMARY KEY AUTOINCREMENT, s CHECK (s <> "broken"));
    CREATE INDEX lit ON lamp (id) WHERE s = "on"; CREATE VIRTUAL TABLE words USING fts5 (text);
    INSERT INTO lamp (s) VALUES ("on")`
  for (const [index, sql] of ['VACUUM', 'ALTER TABLE lamp RENAME TO light'].entries()) {
    const sqlite3 = (sql) =>
      execFileSync('sqlite3', [join(wireroom.project, `old-${index}.db`), sql]).toString()
    sqlite3(schema)
    const { run } = await addDatabase(`old-${index}.db`)
    expect(await run(sql), sql).toMatchObject({ changed: 0 })
    const table = index === 0 ? 'lamp' : 'light'
    expect((await run(`INSERT INTO ${table} (s) VALUES ('broken')`)).error.message).toContain('CHECK')
    expect(sqlite3(`PRAGMA integrity_check; SELECT * FROM ${table}`)).toBe('ok\n1|on\n')
  }
})
