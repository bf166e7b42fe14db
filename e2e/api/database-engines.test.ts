// One contract for every engine, against the real thing, through an agent's endpoint.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cancelQuery, testDatabase, watchDatabase, watchQueries } from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import type { AgentClient } from '../support/agent-client.ts'
import {
  type DatabaseServer,
  databasePassword,
  mariadbPrograms,
  pgbouncerPrograms,
  postgresPrograms,
  startMariadb,
  startPgbouncer,
  startPostgres,
} from '../support/database-servers.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'
import { dialects } from './database-dialects.ts'

let wireroom: Wireroom
let live: LiveClient
beforeAll(async () => {
  wireroom = await startWireroom({ env: { WIREROOM_LOG_LEVEL: 'trace', PGAPPNAME: 'Runner' } })
  live = await openLive(wireroom)
})
afterAll(() => {
  live.close()
  return wireroom.dispose()
})

const engines = [
  { engine: 'sqlite', programs: [] },
  { engine: 'postgres', programs: postgresPrograms, startServer: startPostgres },
  { engine: 'mysql', programs: mariadbPrograms, startServer: startMariadb },
]

for (const { engine, programs, startServer } of engines) {
  describe.runIf(needs(...programs))(engine, () => {
    const dialect = dialects[engine]
    const answers = []
    const runs = new Map()
    let server: DatabaseServer | undefined
    let ids: Record<string, string>
    let agent: AgentClient
    const call = async (operation, args) => {
      answers.push(await agent.operate(ids.Data, operation, args))
      return answers.at(-1)
    }
    const read = (sql, more) => call('db_read_query', { sql, ...more })
    const write = (sql, more) => call('db_run_query', { sql, ...more })
    const setUrl = (value) => wireroom.api(`POST W/nodes/${ids.Data}/secret`, { value })
    const grant = (...connectors) =>
      wireroom.batch({ op: 'grant', agent: ids.Analyst, node: ids.Data, connectors })
    const summary = () => live.statuses.get(ids.Data)?.summary
    const busyOnServer = async () => (await read(dialect.countEndless)).rows[0][0]

    beforeAll(async () => {
      server = await startServer?.()
      const Data = { kind: 'database', engine, path: server ? undefined : 'my données.db' }
      ids = await wireroom.build({ Analyst: 'agent', Data }, 'Analyst - Data')
      await grant('db-full-access')
      if (server) await setUrl(server.url)
      agent = await wireroom.actAs(ids.Analyst)
      void live.peer.watch(watchQueries, { node: ids.Data }, (changes) => {
        for (const [id, run] of Object.entries(changes)) run ? runs.set(id, run) : runs.delete(id)
      })
      const made = await write(`
        CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(40) NOT NULL);
        CREATE TABLE orders (
          id INTEGER PRIMARY KEY, customer INTEGER, total INTEGER NOT NULL DEFAULT 0,
          FOREIGN KEY (customer) REFERENCES customers (id));
        CREATE UNIQUE INDEX by_customer ON orders (customer, total);
        CREATE VIEW large AS SELECT * FROM orders WHERE total > 15;
        CREATE TABLE ${dialect.oddTable} (x INTEGER);
        CREATE TABLE digits (d INTEGER);
        INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO customers VALUES (1, 'DROP'), (2, 'Café 🙂');
        INSERT INTO orders VALUES (1, 1, 10), (2, 1, 20), (3, 2, 30);`)
      expect(made).toEqual({ columns: [], rows: [], changed: 15 })
      for (const sql of dialect.setUp) expect(await write(sql)).not.toHaveProperty('error')
    })
    afterAll(() => server?.dispose())

    test('it lists, describes, counts, samples and explains', async () => {
      const { tables } = await call('db_list_tables')
      expect(tables).toContainEqual({ name: 'orders', type: 'table' })
      expect(tables).toContainEqual({ name: 'large', type: 'view' })
      expect(await call('db_describe_table', { table: ' Orders' })).toEqual({
        columns: [
          {
            name: 'id',
            type: expect.stringMatching(/^int/i),
            nullable: false,
            default: null,
            generated: server ? undefined : 'auto_increment',
          },
          { name: 'customer', type: expect.stringMatching(/^int/i), nullable: true, default: null },
          { name: 'total', type: expect.stringMatching(/^int/i), nullable: false, default: '0' },
        ],
        primaryKey: ['id'],
        foreignKeys: [{ columns: ['customer'], table: 'customers', references: ['id'] }],
        indexes: [{ name: 'by_customer', unique: true, columns: ['customer', 'total'] }],
      })
      expect(await call('db_count_rows', { table: 'large' })).toEqual({ count: 2 })
      expect(await call('db_sample_rows', { table: 'customers', limit: 1 })).toEqual({
        columns: ['id', 'name'],
        rows: [[1, 'DROP']],
      })
      expect(JSON.stringify((await call('db_explain', { sql: 'SELECT * FROM orders;' })).rows)).toContain(
        'orders',
      )
      expect((await call('db_explain', { sql: 'ANALYZE SELECT * FROM orders' })).error.code).toBe('invalid')
      expect(await live.peer.call(testDatabase, { node: ids.Data })).toMatchObject({
        state: 'connected',
        superuser: !!server,
      })
    })

    test("a table's name stays a name", async () => {
      const table = 'a\'b"c`d\\; --é'
      expect(await call('db_count_rows', { table })).toEqual({ count: 0 })
      expect((await call('db_describe_table', { table })).columns).toMatchObject([{ name: 'x' }])
      expect((await call('db_sample_rows', { table: 'orders; DELETE FROM orders' })).error.code).toBe(
        'not_found',
      )
    })

    test('honest SQL is answered exactly', async () => {
      const cases = [
        [
          'SELECT id, rank() OVER (PARTITION BY customer ORDER BY total DESC) FROM orders ORDER BY id',
          [
            [1, 2],
            [2, 1],
            [3, 1],
          ],
        ],
        [
          'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT i FROM n',
          [[1], [2], [3]],
        ],
        ["\uFEFF-- delete?\r\n/* no */ select id FROM customers WHERE name = 'DROP';\r\n", [[1]]],
        [
          "SELECT 'pg_read_file(); INTO OUTFILE', name FROM customers WHERE id = 2",
          [['pg_read_file(); INTO OUTFILE', 'Café 🙂']],
        ],
        [
          "SELECT 9223372036854775807, -9007199254740993, 9007199254740991, NULL, '', '?'",
          [['9223372036854775807', '-9007199254740993', 9007199254740991, null, '', '?']],
        ],
        ...dialect.values,
      ]
      for (const [sql, rows] of cases)
        expect(await read(sql), sql).toEqual({ columns: expect.any(Array), rows })
      expect(await read('SELECT 1 AS a, 2 AS a')).toEqual({ columns: ['a', 'a'], rows: [[1, 2]] })
      expect(await read('SELECT id FROM orders WHERE id = 0')).toEqual({ columns: ['id'], rows: [] })
      expect((await read('SELEC 1')).error).toMatchObject({
        code: 'invalid',
        message: expect.stringMatching(/syntax/),
      })
    })

    test('a read cannot write, or leave the database', async () => {
      const file = join(server?.folder ?? wireroom.root, 'escaped')
      const attempts = [
        'DELETE FROM orders',
        '/* SELECT */ -- SELECT\nUPDATE orders SET total = id',
        'DELETE FROM orders RETURNING id',
        'DROP VIEW large',
        'CREATE TABLE made (x INTEGER)',
        'COMMIT',
        ...dialect.writes(file),
      ]
      for (const sql of attempts) {
        expect((await read(sql)).error, sql).toMatchObject({
          code: 'forbidden',
          message: expect.stringContaining('db-run-query'),
        })
      }
      // Some engines have no such syntax, and say so.
      const malformed = [
        'COMMIT; DELETE FROM orders',
        'SELECT 1; DELETE FROM orders',
        'WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone',
        'WITH one AS (SELECT 1) DELETE FROM orders',
        'EXPLAIN ANALYZE DELETE FROM orders',
      ]
      for (const sql of malformed) {
        expect((await read(sql)).error?.code, sql).toMatch(/forbidden|invalid/)
        expect((await call('db_explain', { sql: `SELECT 1; ${sql}` })).error?.code, sql).toMatch(
          /forbidden|invalid/,
        )
      }
      expect((await read('SELECT total FROM large ORDER BY id')).rows).toEqual([[20], [30]])
      expect((await call('db_count_rows', { table: 'made' })).error.code).toBe('not_found')
      expect(existsSync(file)).toBe(false)
    })

    test('a write is committed whole, and a transaction left open is not', async () => {
      expect((await write('BEGIN; DELETE FROM orders')).error.message).toContain('rolled back')
      expect(await write('BEGIN; INSERT INTO orders VALUES (4, 2, 1), (5, 2, 2); COMMIT')).toMatchObject({
        changed: 2,
      })
      expect(await write('DELETE FROM orders WHERE id > 3 RETURNING customer', { maxRows: 1 })).toMatchObject(
        { rows: [[2]], limited: true },
      )
      expect(await call('db_count_rows', { table: 'orders' })).toEqual({ count: 3 })
    })

    test('the card hears of a changed column', async () => {
      const revision = async () => (await live.peer.call(testDatabase, { node: ids.Data })).revision
      const before = await revision()
      expect(await revision()).toBe(before)
      await write('ALTER TABLE customers RENAME COLUMN name TO called')
      expect(await revision()).not.toBe(before)
    })

    test('rows are limited in number and in size', async () => {
      const billion = `SELECT a.d FROM ${[...'abcefghij'].map((name) => `digits ${name}`).join(', ')}`
      const { rows, limited } = await read(billion)
      expect([rows.length, limited]).toEqual([1000, true])
      expect(await read('SELECT id FROM orders ORDER BY id', { maxRows: 3 })).not.toHaveProperty('limited')
      expect((await read(dialect.hugeRow)).error.code).toBe('too_large')
      expect((await read('SELECT 1')).rows).toEqual([[1]])
    })

    test('an endless query holds nobody up, and ends by its time limit, a cancel or a lost connector', async () => {
      expect((await read(dialect.endless, { timeoutSeconds: 0.2 })).error.message).toContain('time limit')
      const running = () => [...runs.values()].find(({ sql, ending }) => sql === dialect.endless && !ending)
      const stops = [
        [() => live.peer.call(cancelQuery, { node: ids.Data, run: running().id }), /cancelled the query/],
        [() => grant('db-list-tables'), /no connector/],
      ]
      for (const [stop, message] of stops) {
        await expect.poll(running).toBeUndefined()
        const endless = read(dialect.endless)
        await expect.poll(running).toMatchObject({ by: { type: 'agent', name: 'Analyst' } })
        if (server) await expect.poll(busyOnServer).toBe(1)
        expect((await read('SELECT 1')).rows).toEqual([[1]])
        await stop()
        expect((await endless).error.message).toMatch(message)
        await grant('db-full-access')
        if (server) await expect.poll(busyOnServer).toBe(0)
      }
    })

    test('more queries than connections take turns', async () => {
      const numbers = [...Array(12).keys()]
      const results = await Promise.all(numbers.map((number) => read(`SELECT ${number}`)))
      expect(results.map(({ rows }) => rows[0][0])).toEqual(numbers)
    })

    if (engine === 'postgres')
      test.runIf(needs(...pgbouncerPrograms))(
        'behind PgBouncer, a cancelled write is not committed, and no setting reaches another client',
        async () => {
          const pooler = await startPgbouncer(server)
          onTestFinished(() => pooler.dispose())
          await setUrl(pooler.url)
          // The pooler has one session, so each query waits until the one before has left the server.
          const slow = 'INSERT INTO digits SELECT 10 FROM pg_sleep(250)'
          for (const sql of [slow, `BEGIN; ${slow}; COMMIT`, `DO $$ BEGIN ${slow}; END $$`]) {
            expect((await write(sql, { timeoutSeconds: 0.5 })).error.message).toContain('time limit')
            expect((await read('SELECT max(d) FROM digits')).rows).toEqual([[9]])
          }
          for (const sql of ['DELETE FROM digits WHERE d > 9', 'VACUUM digits'])
            expect(await write(sql)).not.toHaveProperty('error')
          const shown = execFileSync('psql', ['-XAtc', 'SHOW statement_timeout', pooler.url], {
            encoding: 'utf8',
          })
          expect(shown).toBe('0\n')
          await setUrl(server.url)
        },
      )

    if (!startServer) return
    test('without machine access, a URL must sign in by itself', async () => {
      const editor = await wireroom.invite('editor', `Eddie of ${engine}`)
      const enter = (parts) =>
        wireroom.request(
          `POST W/nodes/${ids.Data}/secret`,
          { value: Object.assign(new URL(server.url), parts).href },
          editor,
        )
      const socket = engine === 'postgres' ? `host=${server.folder}` : `socket=${server.folder}/socket`
      for (const parts of [
        { password: '' },
        { search: socket },
        { search: `${socket}&socket=` },
        { search: `sslkey=${server.folder}/key` },
      ])
        expect((await enter(parts)).body.error).toMatchObject({
          code: 'forbidden',
          message: expect.stringContaining('machine access'),
        })
      expect((await enter({})).status).toBeLessThan(300)
      expect((await read('SELECT 1')).rows).toEqual([[1]])
      if (engine === 'postgres') expect((await read('SHOW application_name')).rows).toEqual([['Wireroom']])

      await server.stop()
      await server.start({ trusting: true })
      expect((await read('SELECT 1')).error.message).toContain('machine access')
      expect((await enter({ password: 'anything' })).status).toBe(403)
      await setUrl(server.url)
      expect((await read('SELECT 1')).rows).toEqual([[1]])
      if (engine === 'postgres') expect((await read('SHOW application_name')).rows).toEqual([['Runner']])
      await server.stop()
      await server.start()
    })

    test('a failure names its cause, recovers by itself, and shows no password', async () => {
      await setUrl(server.url.replace('@127', 'wrong@127'))
      await expect
        .poll(summary)
        .toMatchObject({ tone: 'failed', detail: expect.stringContaining('password') })
      expect((await read('SELECT 1')).error).toMatchObject({
        code: 'unavailable',
        message: summary().detail,
      })
      await setUrl(`${server.url}_absent`)
      await expect.poll(summary).toMatchObject({ detail: expect.stringContaining('no such database') })
      answers.push(
        await wireroom.request(`POST W/nodes/${ids.Data}/secret`, {
          value: decodeURIComponent(server.url),
        }),
      )
      expect(answers.at(-1)).toMatchObject({
        status: 422,
        body: { error: { message: expect.stringContaining('%2F') } },
      })

      await setUrl(` DATABASE_URL="${server.url}"\r\n`)
      await expect.poll(summary).toMatchObject({ state: 'connected' })
      await server.stop()
      expect((await read('SELECT 1')).error.code).toBe('unavailable')
      await expect.poll(summary).toMatchObject({ detail: expect.stringContaining('Start the server') })
      await server.start()
      await expect.poll(summary).toMatchObject({ state: 'connected' })

      // A refused login is not tried again, even once it would work, until a person asks.
      const readersUrl = server.url.replace(/owner:.*@/, 'reader:reading@')
      const { Early } = await wireroom.build({ Early: { kind: 'database', engine } })
      await wireroom.batch({ op: 'connect', a: ids.Analyst, b: Early })
      const states = []
      void live.peer.watch(watchDatabase, { node: Early }, (state) => void states.push(state))
      await wireroom.api(`POST W/nodes/${Early}/secret`, { value: readersUrl })
      await expect.poll(() => live.statuses.get(Early)?.summary?.detail).toContain('password')
      await write(dialect.addReader)
      expect(states.at(-1)).toMatchObject({ state: 'failed', isRetried: false })
      expect((await agent.operate(Early, 'db_list_tables')).error.message).toContain('password')
      expect(await live.peer.call(testDatabase, { node: Early })).toMatchObject({ state: 'connected' })
      await wireroom.api(`POST W/nodes/${Early}/secret`, { value: null })
      await wireroom.batch({ op: 'delete', node: Early })

      await setUrl(readersUrl)
      answers.push(await live.peer.call(testDatabase, { node: ids.Data }))
      expect(answers.at(-1)).toMatchObject({ state: 'connected', superuser: false })
      await setUrl(server.url)

      const telltale = databasePassword.slice(0, 4)
      const said = [
        answers,
        [...runs],
        [...live.statuses],
        await wireroom.canvas(),
        await wireroom.activity(),
        wireroom.log,
      ]
      expect(JSON.stringify(said)).not.toContain(telltale)
      const holders = () =>
        readdirSync(wireroom.root, { recursive: true, withFileTypes: true })
          .filter(
            (file) =>
              file.isFile() && readFileSync(join(file.parentPath, file.name)).includes(`owner:${telltale}`),
          )
          .map(({ name }) => name)
      expect(holders()).toEqual(['secrets.db'])
      await setUrl(null)
      expect(holders()).toEqual([])
      await expect.poll(summary).toMatchObject({ state: 'unset' })
    })
  })
}
