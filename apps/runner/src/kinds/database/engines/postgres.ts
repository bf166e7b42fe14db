import type { Socket } from 'node:net'
import { queryLimits, type SqlValue } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import { Client, DatabaseError, type FieldDef, types, type Connection as Wire } from 'pg'
import { serverOf } from '../encryption.ts'
import { isRestricted, passwordUnchecked, variablesFor } from '../restricted.ts'
import { cannotConnect, lacksTls } from '../server-url.ts'
import { type TlsOptions, tlsOf, tlsOptionsOf } from '../tls.ts'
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

  constructor(
    private readonly client: Client & { processID?: number },
    private readonly url: string,
  ) {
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
  protected interrupt = () => cancel(this.url, this.client.processID)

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

  protected async write({ sql, limit }: Statement): Promise<Outcome> {
    await this.client.query(`SET ${backstop}`)
    const rows = new Rows(limit)
    let fields: FieldDef[] = []
    await this.#exchange((wire) => wire.query(sql), {
      handleRowDescription(message) {
        fields = message.fields
        rows.begin(fields.map(({ name }) => name))
      },
      handleDataRow: (message) => rows.add(message.fields, (text, at) => exact(text, fields[at]?.dataTypeID)),
      handleCommandComplete({ text }) {
        const count = /^(?:INSERT \d+|UPDATE|DELETE|MERGE) (\d+)$/.exec(text)?.[1]
        if (count) rows.countChanged(Number(count))
      },
    })
    return this.#inTransaction ? openTransaction : rows.result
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

async function openWith(url: string, tls: TlsOptions | undefined): Promise<Client> {
  const connectionString = new URL(url)
  const { searchParams } = connectionString
  const isDirect = tls && searchParams.get('sslnegotiation') === 'direct'
  // The driver would let these override `ssl`.
  for (const name of [...searchParams.keys()]) if (name.startsWith('ssl')) searchParams.delete(name)
  const client = new Client({
    connectionString: connectionString.href,
    ssl: tls ? { ...tls, ...(!tls.verifyIdentity && { checkServerIdentity: () => undefined }) } : false,
    sslnegotiation: isDirect ? 'direct' : 'postgres',
    connectionTimeoutMillis: connectMs,
    fallback_application_name: 'Wireroom',
  }).on('error', ignore)
  try {
    await (isRestricted(url) ? connectRestricted(client, searchParams) : client.connect())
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

/** Whether the other way, with TLS or without, could do better. A wrong password is never sent twice. */
function isAboutTls(error: NodeJS.ErrnoException): boolean {
  if (error instanceof DatabaseError)
    return error.routine === 'ClientAuthentication' || /\b(SSL|TLS)\b/.test(error.message)
  return /SSL|TLS|CERT|EPROTO|UNABLE_TO_VERIFY/.test(`${error.code} ${error.message}`)
}

async function open(url: string): Promise<Client> {
  const settings = tlsOf('postgres', url, variablesFor(url))
  const { mode } = settings
  const plain = () => openWith(url, undefined)
  // As with psql, a Unix socket has no TLS.
  if (mode === 'disable' || !serverOf('postgres', url)) return plain()
  const tls = tlsOptionsOf('postgres', settings)
  const secure = () => openWith(url, tls)
  if (mode !== 'prefer' && mode !== 'allow') return secure()
  const [first, second] = mode === 'prefer' ? [secure, plain] : [plain, secure]
  return first().catch((error) => {
    if (!isAboutTls(error)) throw error
    return second().catch((next) => Promise.reject(lacksTls(next) ? error : next))
  })
}

async function cancel(url: string, backend: number | undefined): Promise<void> {
  const client = await open(url).catch(ignore)
  await client?.query('SELECT pg_cancel_backend($1)', [backend]).catch(ignore)
  await client?.end()
}

export const engine: Engine = {
  catalog,
  connect: (url) =>
    open(url).then(
      (client) => new PostgresConnection(client, url),
      (error) => cannotConnect(error, url),
    ),
}
