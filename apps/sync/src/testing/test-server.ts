// A real sync server in the test's own process, on a free loopback port and a throwaway folder.
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { type IncomingMessage, request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { admitOwner, adoptFolder, browserKey, Peer, Router, type SyncLaunch } from '@wireroom/protocol'
import { isRefusal, type Refusal, type Role } from '@wireroom/rules'
import { WebSocket } from 'ws'
import { answerLauncher } from '../api/launcher.ts'
import { logFault } from '../platform/logging/log.ts'
import { type SyncServer, startServer } from '../server.ts'

export function must<Value>(outcome: Value | Refusal): Value {
  if (isRefusal(outcome)) throw new Error(outcome.message)
  return outcome
}

export interface Ask {
  token?: string
  body?: unknown
  headers?: Record<string, string>
}

export async function startTestServer(launch: Partial<SyncLaunch> = {}): Promise<TestServer> {
  const data = launch.data ?? mkdtempSync(join(tmpdir(), 'wireroom-sync-'))
  const settings = { host: '127.0.0.1', port: 0, orAnyPort: false, ...launch, data }
  return new TestServer(must(await startServer(settings, join(data, 'page'))), data)
}

export class TestServer {
  constructor(
    readonly parts: SyncServer,
    readonly data: string,
  ) {}

  /** A folder's Workspace, as `wireroom up` gets it. */
  async workspace(folder = `/projects/${crypto.randomUUID()}`): Promise<TestWorkspace> {
    const router = new Router(logFault)
    answerLauncher(router, this.parts)
    const server: Peer = new Peer((frame) => launcher.receive(frame), router.dispatch)
    const launcher = new Peer((frame) => server.receive(frame), router.dispatch)
    const { workspace, runnerToken } = must(await launcher.call(adoptFolder, { folder, name: 'Project' }))
    const { signInUrl, token = '' } = must(await launcher.call(admitOwner, { workspace, withToken: true }))
    return new TestWorkspace(this.parts.site.localUrl, workspace, token, runnerToken, signInUrl)
  }

  async dispose(): Promise<void> {
    await this.parts.close()
    rmSync(this.data, { recursive: true })
  }
}

export class TestWorkspace {
  constructor(
    readonly url: string,
    readonly id: string,
    readonly owner: string,
    readonly runner: string,
    readonly signInUrl: string,
  ) {}

  /** `route` is like `POST W/batch`. The owner asks, unless `token` is given; an empty one is none. */
  async ask(route: string, { body, ...rest }: Ask = {}) {
    const [method, path = ''] = route.split(' ')
    const url = this.url + path.replace(/^W/, `/api/workspaces/${this.id}`)
    const sent = request(url, { method, headers: this.#headers(rest), agent: false })
    sent.end(typeof body === 'string' || body === undefined ? body : JSON.stringify(body))
    const [response] = await once(sent, 'response')
    return read(response)
  }

  async batch(...ops: object[]): Promise<Record<string, string>> {
    const { status, body } = await this.ask('POST W/batch', { body: { ops } })
    if (status !== 200) throw new Error(body.error.message)
    return body.refs
  }

  async labels(): Promise<string[]> {
    return (await this.ask('GET W/canvas')).body.nodes.map(({ label }: { label: string }) => label)
  }

  async invite(
    role: Role,
    name = 'Guest',
    { machineAccess = false } = {},
  ): Promise<{ token: string; id: string }> {
    const { code } = (await this.ask('POST W/invites', { body: { role, machineAccess } })).body
    const { token } = (await this.ask('POST /api/invites/accept', { token: '', body: { code, name } })).body
    return { token, id: (await this.ask('GET /api/me', { token })).body.person.id }
  }

  socket(path: string, ask: Ask = {}): WebSocket {
    const socket = new WebSocket(this.url.replace('http', 'ws') + path, { headers: this.#headers(ask) })
    return socket.on('error', () => {})
  }

  /** The status that an upgrade gets: 101 when it is accepted. */
  upgradeStatus(path: string, ask?: Ask): Promise<number | undefined> {
    const socket = this.socket(path, ask)
    return new Promise<number | undefined>((resolve) => {
      socket.on('open', () => resolve(101))
      socket.on('unexpected-response', (_, { statusCode }) => resolve(statusCode))
    }).finally(() => socket.terminate())
  }

  #headers({ token = this.owner, headers }: Ask) {
    return { ...(token && { authorization: `Bearer ${token}` }), ...headers }
  }
}

async function read(response: IncomingMessage) {
  const { statusCode: status, headers } = response
  const content = await text(response)
  return {
    status,
    headers,
    body: headers['content-type']?.startsWith('application/json') ? JSON.parse(content) : content,
  }
}

/** What a page sends beside its cookie. */
export const pageKey = { [browserKey.header]: '0123456789abcdef'.repeat(2) }

/** What a page sends once it has signed in with `pageKey`, and got this answer. */
export const browserAfter = ({ headers }: Pick<IncomingMessage, 'headers'>): Record<string, string> => ({
  ...pageKey,
  cookie: headers['set-cookie']?.[0]?.split(';')[0] ?? '',
})

export const closeCodeOf = (socket: WebSocket) =>
  new Promise<number>((resolve) => socket.on('close', resolve))
