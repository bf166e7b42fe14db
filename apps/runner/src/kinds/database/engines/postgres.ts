import { once } from 'node:events'
import { connect, type NetConnectOpts, type Socket } from 'node:net'
import { type PostgresConfig, withPostgresTls } from '@wireroom/node/postgres-tls'
import { queryLimits, type SqlValue } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import { Client, DatabaseError, type FieldDef, types, type Connection as Wire } from 'pg'
import { isRestricted, passwordUnchecked, variablesFor } from '../restricted.ts'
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
import { catalog } from './postgres-catalog.ts'
import { findCall, functionsWithEffects } from './postgres-functions.ts'
import { exactFloat, exactInteger, Rows } from './rows.ts'
import { ServerConnection } from './server-connection.ts'

/** The server's messages, which the driver hands to whoever sent the request. */
interface Replies {
  handleRowDescription?(message: { fields: FieldDef[] }): void
  handleDataRow?(message: { fields: (string | null)[] }): void
  handleCommandComplete?(message: { text: string }): void
}

/** The runner keeps each statement's time. This ends one whose runner was killed. */
const backstop = `statement_timeout = '${queryLimits.seconds + 10}s'`
/** A procedure may commit, which it cannot do inside another transaction. */
const callsProcedure = /^(?:\s|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:call|do)\b/i
const cannotBeInTransaction = '25001'
const cancelRequestCode = 80877102
const functionsKeptMs = 5000
const ignore = () => {}

const { BOOL, INT2, INT4, INT8, OID, FLOAT4, FLOAT8 } = types.builtins
function exact(text: string | null, type: number | undefined): SqlValue {
  if (text === null) return null
  if (type === INT2 || type === INT4 || type === INT8 || type === OID) return exactInteger(text)
  if (type === FLOAT4 || type === FLOAT8) return exactFloat(text)
  return type === BOOL ? text === 't' : text
}

function sendStatement(wire: Wire, text?: string): void {
  if (text) wire.parse({ name: '', text, types: [] }, true)
  wire.bind({}, true)
  wire.execute({}, true)
}

class PostgresConnection extends ServerConnection {
  #inTransaction = false
  #functions = { names: new Map<string, boolean>(), until: 0 }

  constructor(private readonly client: Client & { processID?: number; secretKey?: number }) {
    super(client.connection.stream as Socket)
    client.on('error', this.lose)
    client.connection.prependListener('readyForQuery', ({ status }) => {
      this.#inTransaction = status !== 'I'
    })
  }

  async reset(): Promise<boolean> {
    if (this.isOpen) await this.client.query('ROLLBACK').catch(() => this.close())
    return this.isOpen
  }

  protected explain = explain
  protected sayGoodbye = () => this.client.end(ignore)

  /** The protocol's own request. Behind a pooler the session's id is made up, so `pg_cancel_backend` would miss. */
  protected async interrupt(): Promise<void> {
    const { host, port, processID = 0, secretKey = 0 } = this.client
    const server: NetConnectOpts = host.startsWith('/')
      ? { path: `${host}/.s.PGSQL.${port}` }
      : { host: this.socket.remoteAddress ?? host, port }
    const request = Buffer.alloc(16)
    for (const [at, number] of [request.length, cancelRequestCode, processID, secretKey].entries())
      request.writeInt32BE(number, 4 * at)
    const socket = connect({ ...server, signal: AbortSignal.timeout(connectMs) }).on('error', ignore)
    socket.resume().write(request)
    await once(socket, 'close').catch(ignore)
  }

  protected async read({ sql, limit }: Statement): Promise<Outcome> {
    const call = findCall(sql, await this.#functionsWithEffects())
    if (call) return notOnlyReading(`it names ${call}, which can have effects.`)

    // The server parses it, as one statement, and says what it would return before any of it runs.
    let fields: FieldDef[] | undefined
    await this.#exchange(
      (wire) => {
        sendStatement(wire, 'BEGIN READ ONLY')
        sendStatement(wire, `SET LOCAL ${backstop}`)
        wire.parse({ name: '', text: sql, types: [] }, true)
        wire.describe({ type: 'S' }, true)
        wire.sync()
      },
      { handleRowDescription: (message) => ({ fields } = message) },
    )
    if (!fields) return notAQuery

    const rows = new Rows(limit)
    rows.begin(fields.map(({ name }) => name))
    let ended = false
    let wrote = false
    await this.#exchange(
      (wire) => {
        sendStatement(wire)
        // `EXPLAIN ANALYZE CREATE TABLE AS` gets past READ ONLY. The rollback undoes it, and this tells of it.
        sendStatement(wire, 'SELECT pg_catalog.txid_current_if_assigned()')
        wire.sync()
      },
      {
        handleDataRow: ({ fields: row }) => {
          if (ended) wrote = row[0] !== null
          else if (!rows.add(row, (text, at) => exact(text, fields?.[at]?.dataTypeID)))
            this.abandon(rows.result)
        },
        handleCommandComplete: () => {
          ended = true
        },
      },
    )
    return wrote ? notOnlyReading('it began to write, and was rolled back.') : rows.result
  }

  /**
   * In a transaction of its own where it can be. A statement that is cancelled or loses its connection is then never
   * committed, and a pooler hands no setting on to its other clients.
   */
  protected async write(statement: Statement): Promise<Outcome> {
    if (callsProcedure.test(statement.sql)) return this.#writeBare(statement)
    await this.client.query(`BEGIN; SET LOCAL ${backstop}`)
    const tags: string[] = []
    try {
      const result = await this.#send(statement, tags)
      if (!this.#inTransaction) return result
      if (tags.some((tag) => /^(BEGIN|START TRANSACTION)$/.test(tag))) return openTransaction
      if (!this.isOpen) return connectionLost(true)
      await this.client.query('COMMIT')
      return result
    } catch (error) {
      // Such as VACUUM, which says so before it does anything.
      if (tags.length > 0 || (error as DatabaseError).code !== cannotBeInTransaction) throw error
      await this.client.query('ROLLBACK')
      return this.#writeBare(statement)
    }
  }

  async #writeBare(statement: Statement): Promise<Outcome> {
    const { rows } = await this.client.query('SELECT pg_catalog.pg_backend_pid() AS id')
    const hasOwnSession = rows[0].id === this.client.processID
    if (hasOwnSession) await this.client.query(`SET ${backstop}`)
    const result = await this.#send(statement)
    return this.#inTransaction ? openTransaction : result
  }

  /** Adds the tag of each statement that ends to `tags`. */
  async #send({ sql, limit }: Statement, tags: string[] = []): Promise<Outcome> {
    if (!this.isOpen) return connectionLost(true)
    const rows = new Rows(limit)
    let fields: FieldDef[] | undefined
    await this.#exchange((wire) => wire.query(sql), {
      handleRowDescription(message) {
        fields = message.fields
        rows.begin(fields.map(({ name }) => name))
      },
      handleDataRow: (message) =>
        rows.add(message.fields, (text, at) => exact(text, fields?.[at]?.dataTypeID)),
      handleCommandComplete({ text }) {
        tags.push(text)
        const [, command, count] =
          /^(INSERT|UPDATE|DELETE|MERGE|SELECT|COPY)(?: \d+)? (\d+)$/.exec(text) ?? []
        // A SELECT that gives no rows back has filled a new table.
        if (
          count &&
          (command === 'COPY' ? /\bfrom\s+(program\s+)?'/i.test(sql) : command !== 'SELECT' || !fields)
        )
          rows.countChanged(Number(count))
        fields = undefined
      },
    })
    return rows.result
  }

  /** One round trip: `send` writes all of its messages at once. */
  #exchange(send: (wire: Wire) => void, { handleDataRow, ...replies }: Replies): Promise<void> {
    return new Promise((resolve, reject) => {
      this.client.query({
        submit(wire: Wire) {
          wire.stream.cork()
          send(wire)
          wire.stream.uncork()
        },
        handleRowDescription: ignore,
        handleCommandComplete: ignore,
        handleEmptyQuery: ignore,
        handleCopyData: ignore,
        handleCopyInResponse: () => this.abandon(refuse('invalid', 'COPY has no input here. Use INSERT.')),
        ...replies,
        handleDataRow: (message: { fields: (string | null)[] }) => {
          this.onRow()
          handleDataRow?.(message)
        },
        handleError: reject,
        handleReadyForQuery: () => resolve(),
      })
    })
  }

  async #functionsWithEffects(): Promise<ReadonlyMap<string, boolean>> {
    if (performance.now() > this.#functions.until) {
      const { rows } = await this.client.query<[string, boolean]>({
        text: functionsWithEffects,
        rowMode: 'array',
      })
      this.#functions = { names: new Map(rows), until: performance.now() + functionsKeptMs }
    }
    return this.#functions.names
  }
}

function explain(error: unknown, writes: boolean): Refusal {
  if (!(error instanceof DatabaseError) || /^(57P|08(?!P01))/.test(error.code ?? ''))
    return connectionLost(writes)
  const { code, message, detail, hint, routine } = error
  if (code === '25006' && !writes) return notOnlyReading(`${message}.`)
  if (code === '42601' && routine === 'exec_parse_message') return oneAtATime
  return refuse('invalid', [message, detail, hint].filter(Boolean).join('\n'))
}

async function open(config: PostgresConfig): Promise<Client> {
  const url = config.connectionString
  const client = new Client({
    ...config,
    connectionTimeoutMillis: connectMs,
    fallback_application_name: 'Wireroom',
  }).on('error', ignore)
  try {
    await (isRestricted(url) ? connectRestricted(client, new URL(url).searchParams) : client.connect())
    return client
  } catch (error) {
    client.connection.stream.destroy()
    throw error
  }
}

async function connectRestricted(client: Client, options: URLSearchParams): Promise<void> {
  // The driver has filled these in from the runner's variables.
  const { connectionParameters } = client as unknown as { connectionParameters: object }
  for (const name of ['options', 'application_name', 'replication'])
    Object.assign(connectionParameters, { [name]: options.get(name) ?? undefined })
  let wasAsked = false
  for (const request of ['CleartextPassword', 'MD5Password', 'SASL'])
    client.connection.once(`authentication${request}`, () => {
      wasAsked = true
    })
  await client.connect()
  if (!wasAsked) throw new Error(passwordUnchecked)
}

export const engine: Engine = {
  catalog,
  connect: (url) =>
    withPostgresTls(url, variablesFor(url), open).then(
      (client) => new PostgresConnection(client),
      (error) => cannotConnect(error, url),
    ),
}
