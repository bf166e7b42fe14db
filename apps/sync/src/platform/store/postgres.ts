import { type PostgresConfig, withPostgresTls } from '@wireroom/node/postgres-tls'
import { Turns } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { Client, Pool, type PoolClient, TypeOverrides, types } from 'pg'
import { causeOf, log } from '../logging/log.ts'
import type { Database, Sql, Value } from './database.ts'
import { migrations } from './migrations.ts'

/** Advisory locks are named by two numbers. The first says what kind of thing is locked. */
const wholeStore = '1464423424, 0'
const oneWorkspace = '1464423425'

/** A server that freezes inside a transaction must not hold its locks against the others for long. */
const begin = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '30s'"

/** Counters and sums come as text by default, since they could pass 2^53. Ours never do. */
const numbers = new TypeOverrides()
for (const type of [types.builtins.INT8, types.builtins.NUMERIC]) numbers.setTypeParser(type, Number)

const connectionTimeoutMillis = 10_000
const cannotOpen = (error: unknown) =>
  refuse('unavailable', `PostgreSQL cannot be opened (${causeOf(error)}), so check --database.`)

/** Connects as `psql` would, and also gives the driver's settings that worked. */
export function connectPostgres(url: string): Promise<{ client: Client; config: PostgresConfig } | Refusal> {
  // A URL with a user but no host, as for a socket, is one that only the driver can read.
  return withPostgresTls(url.replace(/@\/(?=[^@]*$)/, '@localhost/'), process.env, async (config) => {
    // The statement that an error interrupts rejects with it too.
    const client = new Client({ ...config, connectionTimeoutMillis }).on('error', () => {})
    await client.connect().catch((error) => {
      client.connection.stream.destroy()
      throw error
    })
    return { client, config }
  }).catch(cannotOpen)
}

export async function openPostgres(url: string): Promise<Database | Refusal> {
  const first = await connectPostgres(url)
  if (isRefusal(first)) return first
  await first.client.end()
  const pool = new Pool({
    ...first.config,
    fallback_application_name: 'wireroom',
    types: numbers,
    connectionTimeoutMillis,
    query_timeout: 60_000,
    keepAlive: true,
  })
  // An `error` that nobody hears ends the process. A statement that it interrupts rejects with it too.
  pool.on('error', (error) => log.warn({ cause: causeOf(error) }, 'Lost a connection to PostgreSQL'))
  pool.on('connect', (client) => client.on('error', () => {}))

  async function within<Result>(opening: string, work: (client: PoolClient) => Promise<Result>) {
    const client = await pool.connect()
    try {
      await client.query(opening)
      const result = await work(client)
      await client.query('commit')
      client.release()
      return result
    } catch (error) {
      // Closing the connection rolls back, and unlike a `rollback` it works when the connection is the fault.
      client.release(true)
      throw error
    }
  }

  const alone = `${begin}; select pg_advisory_xact_lock(${wholeStore})`
  const beside = `${begin}; select pg_advisory_xact_lock_shared(${wholeStore})`

  const refusal = await within(alone, migrate).catch(cannotOpen)
  if (refusal) {
    await pool.end()
    return refusal
  }

  // An ending pool never serves a statement that still waits for its connection, so closing waits for those.
  const unfinished = new Set<Promise<unknown>>()
  function tracked<Result>(work: Promise<Result>): Promise<Result> {
    const settled: Promise<unknown> = work.catch(() => {}).then(() => unfinished.delete(settled))
    unfinished.add(settled)
    return work
  }

  // Left to the lock, a Workspace's transactions would lose their order, and each hold a connection to wait on.
  const turns = new Turns()

  const withinWorkspace = <Result>(workspace: string, work: (sql: Sql) => Promise<Result>) =>
    within(beside, async (client) => {
      await client.query(`select pg_advisory_xact_lock(${oneWorkspace}, hashtext($1))`, [workspace])
      return work(sqlOn(client))
    })
  const run = sqlOn(pool)

  return {
    isShared: true,
    sql: (text, ...values) => tracked(run(text, ...values)),
    transaction: (work, scope) =>
      tracked(
        scope
          ? turns.take(scope.workspace, () => withinWorkspace(scope.workspace, work))
          : within(alone, (client) => work(sqlOn(client))),
      ),
    snapshot: (work) =>
      within('begin isolation level repeatable read, read only', (client) => work(sqlOn(client))),
    close: () => Promise.all(unfinished).then(() => pool.end()),
  }
}

export function sqlOn(connection: Pool | PoolClient | Client): Sql {
  return async <Row>(text: TemplateStringsArray, ...values: Value[]) => {
    const statement = text.reduce((before, part, index) => `${before}$${index}${part}`)
    return (await connection.query(statement, values.map(storable))).rows as Row[]
  }
}

/** PostgreSQL's text cannot hold a NUL, and fails the whole statement over one. */
export const storable = (value: Value): Value =>
  typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value

async function migrate(client: PoolClient): Promise<Refusal | undefined> {
  const steps = migrations({ bytes: 'bytea', keyOnly: '' })
  await client.query('create table if not exists wireroom_versions (version integer primary key)')
  const { rows } = await client.query('select coalesce(max(version), 0) as version from wireroom_versions')
  const version: number = rows[0].version
  if (version > steps.length) {
    return refuse('conflict', 'A newer Wireroom wrote this database, so upgrade Wireroom to open it.')
  }
  for (const step of steps.slice(version)) await client.query(step)
  await client.query('insert into wireroom_versions values ($1) on conflict do nothing', [steps.length])
}
