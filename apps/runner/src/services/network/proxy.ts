import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from 'node:http'
import type { Socket } from 'node:net'
import { pipeline } from 'node:stream'
import { requestThrough } from '@wireroom/node/proxy'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { type Destination, destinationOf, dial } from './addresses.ts'
import { type Egress, type Guest, unreachable } from './egress.ts'
import { splice } from './splice.ts'
import type { Scheme } from './upstream.ts'

export interface Callers {
  /** The sandbox whose password this is or, without one, those that may be behind the socket. */
  guestsOf(socket: Socket, password: string | undefined): Promise<Guest[]>
  /** A connection to the sandboxes' own loopback, if that is where the destination lies and something listens. */
  inside(destination: Destination): Promise<Socket | undefined>
}

/** The HTTP proxy that a sandbox's variables name. It takes tunnels, and plain requests too. */
export function createProxy(egress: Egress, callers: Callers): Server {
  function guestsOf({ socket, headers }: IncomingMessage): Promise<Guest[]> {
    const login = Buffer.from(headers['proxy-authorization']?.replace(/^basic /i, '') ?? '', 'base64')
    return callers.guestsOf(socket, login.toString().split(':')[1])
  }

  async function tunnel(asked: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const destination = destinationOf(`http://${asked.url}`)
    const server =
      (await callers.inside(destination)) ??
      (await egress.connect(await guestsOf(asked), destination, schemeOf(asked)))
    if (isRefusal(server)) {
      // Most clients show only the status line of a refused tunnel.
      const line = server.message.replace(/[^ -~]/g, '?')
      return void client.end(`HTTP/1.1 ${statusOf(server)} ${line}\r\ncontent-length: 0\r\n\r\n`)
    }
    client.write('HTTP/1.1 200 Connection established\r\n\r\n')
    server.write(head)
    splice(client, server)
  }

  async function relay(asked: IncomingMessage, answer: ServerResponse): Promise<Refusal | undefined> {
    const { method, url = '' } = asked
    if (!url.startsWith('http://') || !URL.canParse(url))
      return refuse('invalid', 'This is a proxy. Name a whole http address.')
    const { host, pathname, search } = new URL(url)
    const destination = destinationOf(url)
    const headers = { ...endToEnd(asked.headers), host }
    const direct = (socket: Socket) =>
      request({ method, headers, path: pathname + search, createConnection: () => socket })

    const inside = await callers.inside(destination)
    const route = inside ? { inside } : await egress.route(await guestsOf(asked), destination, 'http')
    if (isRefusal(route)) return route
    const onward =
      'upstream' in route
        ? requestThrough(route.upstream, { method, headers, path: `http://${host}${pathname}${search}` })
        : direct('inside' in route ? route.inside : await dial(route.addresses, destination.port))
    answer.on('close', () => onward.destroy())
    if (answer.destroyed) onward.destroy()
    return new Promise((resolve, reject) => {
      asked.pipe(onward.on('error', reject)).on('response', (reply: IncomingMessage) => {
        answer.writeHead(reply.statusCode ?? 502, endToEnd(reply.headers))
        pipeline(reply, answer, () => resolve(undefined))
      })
    })
  }

  // An upload or a streamed reply may take any time.
  return createServer({ requestTimeout: 0 }, async (asked, answer) => {
    const refusal = await relay(asked, answer).catch((error) =>
      unreachable(destinationOf(asked.url ?? ''), error),
    )
    if (refusal && answer.headersSent) answer.destroy()
    else if (refusal)
      answer.writeHead(statusOf(refusal), { 'content-type': 'text/plain' }).end(`${refusal.message}\n`)
  }).on('connect', (asked, client: Socket, head) => {
    client.on('error', () => client.destroy())
    tunnel(asked, client, head).catch(() => client.destroy())
  })
}

/** Wireroom's own tunnel client says what it carries. Every other is for HTTPS. */
function schemeOf({ headers }: IncomingMessage): Scheme {
  const protocol = headers['wireroom-protocol'] ?? 'https:'
  return protocol === 'https:' ? 'https' : protocol === 'http:' ? 'http' : 'other'
}

const statusOf = ({ code }: Refusal) =>
  code === 'invalid' ? 400 : code === 'not_found' || code === 'unavailable' ? 502 : 403

const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(
    Object.entries(headers).filter(([name]) => !/^(proxy-.*|connection|keep-alive)$/.test(name)),
  )
