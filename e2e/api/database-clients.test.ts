// One corpus goes through Wireroom to one database, and through the engine's own client to another.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import {
  type DatabaseServer,
  databasePassword,
  mariadbPrograms,
  mysqlPrograms,
  postgresPrograms,
  startMariadb,
  startMysql,
  startPostgres,
} from '../support/database-servers.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'
import { corpus } from './database-corpus.ts'

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom()
})
afterAll(() => wireroom.dispose())

const mysqlClient = (program: string) => (url: URL) => [
  ...[program, '--no-defaults', '--batch', '--raw', '--default-character-set=utf8mb4', '--user=owner'],
  ...['--host=127.0.0.1', `--port=${url.port}`, '--database=theirs', '--execute'],
]

/** Each client takes SQL as its last argument, and prints a heading and rows with tabs. */
const products = [
  {
    name: 'SQLite',
    engine: 'sqlite',
    programs: ['sqlite3'],
    client: () => [
      'sqlite3',
      '-init',
      '/dev/null',
      '-bail',
      '-tabs',
      '-header',
      '-nullvalue',
      'NULL',
      join(wireroom.root, 'theirs.db'),
    ],
  },
  {
    name: 'PostgreSQL',
    engine: 'postgres',
    programs: [...postgresPrograms, 'psql'],
    start: startPostgres,
    client: (url: URL) => [
      'psql',
      '-XA',
      '-F\t',
      '-Pnull=NULL',
      '-Pfooter=off',
      `-d${new URL('theirs', url)}`,
      '-c',
    ],
  },
  {
    name: 'MariaDB',
    engine: 'mysql',
    programs: [...mariadbPrograms, 'mariadb'],
    start: startMariadb,
    client: mysqlClient('mariadb'),
  },
  {
    name: 'MySQL',
    engine: 'mysql',
    programs: mysqlPrograms,
    start: startMysql,
    client: mysqlClient(mysqlPrograms[1]),
  },
]

/** How to have the client count a statement's rows. psql does so unasked. */
const counting = { sqlite: '; SELECT changes()', postgres: '', mysql: '; SELECT row_count()' }

for (const { name, engine, programs, start, client } of products) {
  describe.runIf(needs(...programs))(name, () => {
    let server: DatabaseServer | undefined
    let call: (operation: string, args: object) => Promise<Record<string, never>>

    function theirs(sql: string): { rows: string[][]; error?: string } {
      const [program, ...args] = client(server && new URL(server.url))
      const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', MYSQL_PWD: databasePassword }
      const { status, stdout, stderr } = spawnSync(program, [...args, sql], { env, encoding: 'utf8' })
      const rows = stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => line.split('\t'))
      return { rows, error: status === 0 ? undefined : stderr }
    }
    const printed = (value: unknown) => (typeof value === 'boolean' ? `${value}`[0] : `${value ?? 'NULL'}`)

    beforeAll(async () => {
      server = await start?.()
      const Data = { kind: 'database', engine, path: server ? undefined : 'data/new/app.db' }
      const ids = await wireroom.build({ Analyst: 'agent', Data }, 'Analyst - Data')
      await wireroom.batch({
        op: 'grant',
        agent: ids.Analyst,
        node: ids.Data,
        connectors: ['db-full-access'],
      })
      const agent = await wireroom.actAs(ids.Analyst)
      call = (operation, args) => agent.operate(ids.Data, operation, args)
      if (!server) return
      await wireroom.api(`POST W/nodes/${ids.Data}/secret`, { value: server.url })
      const sql = `CREATE DATABASE theirs ${engine === 'mysql' ? 'CHARACTER SET utf8mb4' : ''}`
      expect(await call('db_run_query', { sql })).not.toHaveProperty('error')
    }, 240_000)
    afterAll(() => server?.dispose())

    test('rows, counts and errors are the same', async () => {
      for (const [kind, sql] of [...corpus.all, ...corpus[engine]]) {
        const ours = await call(kind === 'read' ? 'db_read_query' : 'db_run_query', { sql })
        const { rows, error } = theirs(kind === 'count' ? sql + counting[engine] : sql)
        expect(Boolean(error), `${sql}: ${error}`).toBe(kind === 'fail')
        if (error) {
          const [said] = ours.error?.message.split('\n') ?? ['no error']
          expect.soft(error.replaceAll('theirs', 'shop'), sql).toContain(said)
          continue
        }
        expect.soft(ours.error, sql).toBeUndefined()
        if (kind === 'count') expect.soft(ours.changed, sql).toBe(Number(/\d+$/.exec(`${rows.at(-1)}`)))
        if (kind === 'read' || kind === 'last')
          expect
            .soft([ours.columns, ...(ours.rows ?? []).map((row) => row.map(printed))], sql)
            .toEqual(kind === 'last' ? rows.slice(-2) : rows)
      }
    })

    test('a new table counts its rows, and several reads are not taken for a write', async () => {
      const sql = 'CREATE TABLE copied AS SELECT * FROM parent'
      const [, [count]] = theirs('SELECT count(*) FROM parent').rows
      expect(await call('db_run_query', { sql })).toMatchObject({ changed: Number(count) })
      expect((await call('db_read_query', { sql: 'select 1; select 2' })).error).toMatchObject({
        code: 'invalid',
        message: expect.stringContaining('one statement'),
      })
    })

    test('descriptions are the same', async () => {
      const described = (table: string) => call('db_describe_table', { table })
      const { columns, indexes, foreignKeys } = await described('item')
      const generated = columns.map((column) => column.generated)
      expect(foreignKeys).toEqual([{ columns: ['place'], table: 'place', references: ['id'] }])

      if (engine === 'postgres') {
        const ours = columns.map((column) => [
          ...[column.name, column.type, '', column.nullable ? '' : 'not null'],
          column.generated ? `generated ${column.generated}` : (column.default ?? ''),
        ])
        expect(ours).toEqual(theirs('\\d item').rows.slice(2, 2 + ours.length))
        const [, [definition]] = theirs("SELECT pg_get_indexdef('dear'::regclass, 0, true)").rows
        expect(definition).toContain(`(${indexes[0].columns}) WHERE ${indexes[0].where}`)
        expect(await described('place_low')).toMatchObject({ primaryKey: ['id'] })
      } else if (engine === 'mysql') {
        const shown = theirs('SHOW COLUMNS FROM item').rows.slice(1)
        expect(
          columns.map((column) => [column.name, column.type, column.nullable, printed(column.default)]),
        ).toEqual(
          shown.map(([name, type, nullable, , fallback]) => [name, type, nullable === 'YES', fallback]),
        )
        const definition = theirs('SHOW CREATE TABLE item').rows.join('\n').toLowerCase()
        expect(generated).toEqual(['auto_increment', undefined, expect.stringContaining('* 2'), undefined])
        for (const each of generated) expect(definition).toContain(each ?? '')
      } else {
        const shown = theirs('PRAGMA table_xinfo(item)').rows.slice(1)
        expect(columns.map((column) => [column.name, column.type, printed(column.default)])).toEqual(
          shown.map(([, name, type, , fallback]) => [name, type, fallback]),
        )
        expect(generated).toEqual([
          'auto_increment',
          undefined,
          'always as (max(price, 0) * 2) stored',
          undefined,
        ])
        expect(indexes).toEqual([{ name: 'dear', unique: true, columns: ['price'], where: 'price > 100' }])
        expect((await described('lit')).columns).toMatchObject([{ name: 'id' }, { name: 'seven' }])
      }
    })
  })
}
