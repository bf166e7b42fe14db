// An upgrade goes through the same routes and guards as any request. Hono's own helper is not used because it
// allows one size limit for all sockets, and sends a refusal without its reason.
import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocket, WebSocketServer } from 'ws'

export interface UpgradeBindings {
  incoming: IncomingMessage
  /** Present when the request asks for a WebSocket. `onOpen` runs at once, or never if the caller has left. */
  upgrade?(maxPayload: number, onOpen: (socket: WebSocket) => void): void
}

type Fetch = (request: Request, bindings: UpgradeBindings) => Response | Promise<Response>

const tooBig = 1009

/** The library closes on an oversized frame as soon as it has read the length, but gives no reason. */
class Explaining extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    super.close(
      code,
      reason ?? (code === tooBig ? 'A frame holds 8 MB at most, and a first sync 64 MB.' : undefined),
    )
  }
}

export function routeUpgrades(server: Server, fetch: Fetch): void {
  async function route(incoming: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    let upgraded = false
    const headers = incoming.headers as Record<string, string>
    const response = await fetch(new Request(`http://sync${incoming.url}`, { headers }), {
      incoming,
      upgrade(maxPayload, onOpen) {
        upgraded = true
        const acceptor = new WebSocketServer({
          noServer: true,
          clientTracking: false,
          maxPayload,
          WebSocket: Explaining,
        })
        acceptor.handleUpgrade(incoming, stream, head, onOpen)
      },
    })
    if (upgraded) return
    const [status, body] = response.ok ? [400, ''] : [response.status, await response.text()]
    const wait = response.headers.get('retry-after')
    const lines = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      'Connection: close',
      ...(wait ? [`Retry-After: ${wait}`] : []),
      'Content-Type: application/json',
      `Content-Length: ${Buffer.byteLength(body)}`,
    ]
    stream.end(`${lines.join('\r\n')}\r\n\r\n${body}`, () => stream.destroy())
  }

  server.on('upgrade', (incoming, stream, head) => {
    stream.on('error', () => stream.destroy())
    route(incoming, stream, head).catch(() => stream.destroy())
  })
}
