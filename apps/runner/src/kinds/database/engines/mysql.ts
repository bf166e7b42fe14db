import type { Socket } from 'node:net'
import { lacksTls, type TlsOptions, tlsOf, tlsOptionsOf } from '@wireroom/node/database-tls'
import { queryLimits, type SqlValue } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import mysql, { type FieldPacket, type QueryError, type ResultSetHeader } from 'mysql2'
import { greetingOffersTls, serverOf } from '../encryption.ts'
import { isRestricted, passwordUnchecked } from '../restricted.ts'
import { cannotConnect } from '../server-url.ts'
import {
  connectionLost,
  connectMs,
  type Engine,
  notAQuery,
  notOnlyReading,
  type Outcome,
  oneAtATime,
  openTransaction,
  type Statement,
} from './engine.ts'
import { catalog } from './mysql-catalog.ts'
import { findFileAccess, holdsSeveral, isQuery } from './mysql-reads.ts'
import { exactBytes, exactFloat, exactInteger, Rows } from './rows.ts'
import { ServerConnection } from './server-connection.ts'

/** The runner keeps each statement's time. This ends one whose runner was killed. */
const backstopSeconds = queryLimits.seconds + 10
// MariaDB alone runs the first comment, and MySQL alone the second.
const settings = `SET NAMES utf8mb4 /*M! , max_statement_time = ${backstopSeconds} */
  /*!50708 , max_execution_time = ${backstopSeconds * 1000} */`
const inTransactionFlag = 1
const ignore = () => {}

const { Types, Charsets } = mysql
const integers = [Types.TINY, Types.SHORT, Types.INT24, Types.LONG, Types.LONGLONG, Types.YEAR]
const printed = [
  Types.DECIMAL,
  Types.NEWDECIMAL,
  Types.DATE,
  Types.TIME,
  Types.DATETIME,
  Types.TIMESTAMP,
  Types.JSON,
]

function exact(bytes: Buffer | null, { columnType = -1, characterSet }: Partial<FieldPacket> = {}): SqlValue {
  if (bytes === null) return null
  if (integers.includes(columnType)) return exactInteger(bytes.toString())
  if (columnType === Types.FLOAT || columnType === Types.DOUBLE) return exactFloat(bytes.toString())
  return characterSet === Charsets.BINARY && !printed.includes(columnType)
    ? exactBytes(bytes)
    : bytes.toString()
}

class MysqlConnection extends ServerConnection {
  constructor(
    private readonly client: mysql.Connection,
    private readonly url: string,
    private readonly writes: boolean,
  ) {
    super((client as unknown as { stream: Socket }).stream)
    client.on('error', this.lose)
  }

  async prepare(): Promise<this> {
    await this.client.promise().query(settings)
    if (!this.writes) await this.client.promise().query('SET SESSION TRANSACTION READ ONLY')
    return this
  }

  async reset(): Promise<boolean> {
    // This also lets go of named locks and forgets variables.
    const reset = () => this.client.promise().reset()
    if (this.isOpen)
      await reset()
        .then(() => this.prepare())
        .catch(() => this.close())
    return this.isOpen
  }

  protected explain = explain
  protected sayGoodbye = () => this.client.end(ignore)
  protected interrupt = () => kill(this.url, this.client.threadId)

  protected async read(statement: Statement): Promise<Outcome> {
    const { sql } = statement
    if (isQuery(sql) && holdsSeveral(sql)) return oneAtATime
    if (!isQuery(sql)) {
      // Preparing runs nothing, and has the server name a typing mistake or a write for what it is.
      await this.client
        .promise()
        .prepare(sql)
        .catch((error: QueryError) => {
          if (error.code !== 'ER_UNSUPPORTED_PS') throw error
        })
      this.client.unprepare(sql)
      return notAQuery
    }
    const word = findFileAccess(sql)
    return word ? notOnlyReading(`${word} reaches the server's files.`) : this.#stream(statement)
  }

  protected async write(statement: Statement): Promise<Outcome> {
    const outcome = await this.#stream(statement)
    const [{ serverStatus }] = await this.client.promise().query<ResultSetHeader>('DO 0')
    return serverStatus & inTransactionFlag ? openTransaction : outcome
  }

  #stream({ sql, limit }: Statement): Promise<Outcome> {
    const rows = new Rows(limit)
    let fields: FieldPacket[] = []
    return new Promise((resolve, reject) => {
      const query = this.client.query({ sql, rowsAsArray: true, typeCast: false })
      query.on('error', reject).on('end', () => resolve(rows.result))
      query.on('fields', (described?: FieldPacket[]) => {
        fields = described ?? []
        if (described) rows.begin(described.map(({ name }) => name))
      })
      query.on('result', (row: (Buffer | null)[] | ResultSetHeader) => {
        this.onRow()
        if (!Array.isArray(row)) rows.countChanged(row.affectedRows)
        else if (!rows.add(row, (bytes, at) => exact(bytes, fields[at])) && !this.writes)
          this.abandon(rows.result)
      })
    })
  }
}

function explain({ fatal, errno, sqlState, message }: QueryError, writes: boolean): Refusal {
  if (fatal || !errno || sqlState?.startsWith('08')) return connectionLost(writes)
  return sqlState === '25006' && !writes ? notOnlyReading(`${message}.`) : refuse('invalid', message)
}

/** Only these parts of the URL count, since the driver's other options could loosen a read. */
async function openWith(
  href: string,
  writes: boolean,
  tls?: { options: TlsOptions; isOptional: boolean },
): Promise<mysql.Connection> {
  const url = new URL(href)
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1')
  const client = mysql.createConnection({
    host,
    port: Number(url.port),
    socketPath: url.searchParams.get('socket') ?? undefined,
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    database: decodeURIComponent(url.pathname.slice(1)) || undefined,
    ssl: tls?.options,
    connectTimeout: connectMs,
    multipleStatements: writes,
    // With the last two, a count would include unchanged rows, and names such as `count` would be reserved.
    flags: ['-LOCAL_FILES', '-FOUND_ROWS', '-IGNORE_SPACE'],
  })
  const { stream } = client as unknown as { stream: Socket }
  // The driver gives Node no name for an IP address, and its certificate would be checked against `localhost`.
  Object.assign(stream, { _host: host })
  // The driver would hang up instead, which the server logs and counts against this machine.
  stream.prependOnceListener('data', (greeting: Buffer) => {
    if (tls?.isOptional && greetingOffersTls(greeting) === false) client.config.ssl = undefined
  })
  await client
    .on('error', ignore)
    .promise()
    .connect()
    .then(() => (isRestricted(href) ? requireAccount(client) : undefined))
    .catch((error) => {
      stream.destroy()
      throw error
    })
  return client
}

/** An account without a password refuses one, but a server that skips its grant tables takes any. */
async function requireAccount(client: mysql.Connection): Promise<void> {
  const [rows] = await client.promise().query({ sql: 'SELECT CURRENT_USER()', rowsAsArray: true })
  if (/^(skip-grants user)?@|@$/.test(String(rows))) throw new Error(passwordUnchecked)
}

async function open(href: string, writes: boolean): Promise<mysql.Connection> {
  const settings = tlsOf('mysql', href, {})
  const isOptional = settings.mode === 'prefer' || settings.mode === 'allow'
  if (settings.mode === 'disable' || (isOptional && !serverOf('mysql', href))) return openWith(href, writes)
  return openWith(href, writes, { options: tlsOptionsOf('mysql', settings), isOptional }).catch((error) => {
    // An old server may offer only versions of TLS that Node refuses.
    if (isOptional && (lacksTls(error) || error.code === 'HANDSHAKE_SSL_ERROR')) return openWith(href, writes)
    throw error
  })
}

async function kill(url: string, thread: number): Promise<void> {
  const client = await open(url, false).catch(ignore)
  await client?.promise().query('KILL ?', [thread]).catch(ignore)
  client?.end(ignore)
}

export const engine: Engine = {
  catalog,
  connect: (url, writes) =>
    open(url, writes)
      .then((client) => new MysqlConnection(client, url, writes).prepare())
      .catch((error) => cannotConnect(error, url)),
}
