// A backup holds sync's data as a SQLite file. These move rows between that and PostgreSQL, a few at a time.
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Client } from 'pg'
import type { Value } from '../../platform/store/database.ts'
import { migrations } from '../../platform/store/migrations.ts'
import { connectPostgres, openPostgres, storable } from '../../platform/store/postgres.ts'
import { quoted, type Table, tablesOf, withSqlite } from './tables.ts'

const rowsAtOnce = 500

const occupied = refuse(
  'conflict',
  "That database already holds Wireroom's data, so create an empty one to restore into.",
)

/** Copies one instant of the database, at the version that it has. It blocks no writer, and migrates nothing. */
export function copyFromPostgres(url: string, path: string): Promise<Refusal | undefined> {
  return withPostgres(url, async (client) => {
    await client.query('begin isolation level repeatable read, read only')
    if (!(await hasRows(client, 'wireroom_versions'))) {
      return refuse('not_found', "That database holds none of Wireroom's data, so check --database.")
    }
    const { rows } = await client.query('select max(version) as version from wireroom_versions')
    const version: number = rows[0].version
    const steps = migrations({ bytes: 'blob', keyOnly: 'without rowid' })
    if (version > steps.length) {
      return refuse('conflict', 'A newer Wireroom wrote that database, so upgrade Wireroom to back it up.')
    }

    await withSqlite(path, {}, async (file) => {
      file.exec(`begin; ${steps.slice(0, version).join(';')}; pragma user_version = ${version}`)
      for (const table of tablesOf(file)) {
        file.exec(`delete from ${quoted(table.name)}`)
        const insert = file.prepare(`${insertInto(table)} (${table.columns.map(() => '?')})`)
        await client.query(`declare copying no scroll cursor for ${selectFrom(table)}`)
        for (;;) {
          const { rows } = await client.query({ text: `fetch ${rowsAtOnce} from copying`, rowMode: 'array' })
          if (rows.length === 0) break
          for (const row of rows) insert.run(row)
        }
        await client.query('close copying')
      }
      file.exec('commit')
    })
    return undefined
  })
}

export function checkVacant(url: string): Promise<Refusal | undefined> {
  return withPostgres(url, async (client) => ((await isOccupied(client)) ? occupied : undefined))
}

/** All or nothing. The file must be at this Wireroom's version. */
export async function copyToPostgres(path: string, url: string): Promise<Refusal | undefined> {
  const migrated = await openPostgres(url)
  if (isRefusal(migrated)) return migrated
  await migrated.close()

  return withPostgres(url, (client) =>
    withSqlite(path, { readonly: true }, async (file) => {
      const tables = tablesOf(file)
      await client.query(`begin; lock table ${tables.map(({ name }) => quoted(name))}`)
      // A server may have started on it while the backup was unpacked.
      if (await isOccupied(client)) return occupied
      for (const table of tables) {
        await client.query(`delete from ${quoted(table.name)}`)
        const rows: Value[][] = []
        for (const row of file.prepare<[], Value[]>(selectFrom(table)).raw().iterate()) {
          if (rows.push(row) === rowsAtOnce) await insertRows(client, table, rows.splice(0))
        }
        if (rows.length > 0) await insertRows(client, table, rows)
      }
      // Until it has statistics, the planner would take the new tables for empty ones.
      await client.query(`analyze ${tables.map(({ name }) => quoted(name))}; commit`)
      return undefined
    }),
  )
}

const selectFrom = ({ name, columns }: Table) => `select ${columns.map(quoted)} from ${quoted(name)}`
const insertInto = ({ name, columns }: Table) => `insert into ${quoted(name)} (${columns.map(quoted)}) values`

function insertRows(client: Client, table: Table, rows: Value[][]): Promise<unknown> {
  let count = 0
  const tuples = rows.map((row) => `(${row.map(() => `$${++count}`)})`)
  return client.query(`${insertInto(table)} ${tuples}`, rows.flat().map(storable))
}

/** A server writes its id among the facts as it starts, so this also sees one that has no Workspace yet. */
async function isOccupied(client: Client): Promise<boolean> {
  return (await hasRows(client, 'facts')) || hasRows(client, 'workspaces')
}

async function hasRows(client: Client, table: string): Promise<boolean> {
  const { rows } = await client.query('select to_regclass($1) as found', [table])
  return rows[0].found !== null && (await client.query(`select from ${table} limit 1`)).rowCount === 1
}

/** Closing the connection rolls back what `work` has not committed. */
async function withPostgres(
  url: string,
  work: (client: Client) => Promise<Refusal | undefined>,
): Promise<Refusal | undefined> {
  const connected = await connectPostgres(url)
  if (isRefusal(connected)) return connected
  const { client } = connected
  return work(client).finally(() => client.end())
}
