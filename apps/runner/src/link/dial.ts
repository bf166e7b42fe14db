import { closeCodes } from '@wireroom/protocol'
import type { Logger } from 'pino'
import { WebSocket } from 'ws'

export interface Dialling {
  sync: string
  token: string
  log: Logger
  /** Called when dialling again cannot help. */
  onRejected(reason: string): void
}

/** What handles one connection. An exception from `receive` ends it, and another is dialled. */
export interface Line {
  receive(bytes: Uint8Array): void
  closed(): void
}

const pingMs = 10_000
const longestRetryMs = 2_000

const badToken = "This runner's token was revoked. Make a new one and start the runner with it."
const rejections: Record<number, string> = {
  [closeCodes.unauthenticated]: badToken,
  [closeCodes.staleEpoch]:
    'The Workspace was restored from a backup. Start the runner again, with a new token.',
  [closeCodes.replaced]: 'Another runner linked with the same token. Give each runner its own.',
}

/** Keeps one socket to the sync server open for as long as the process runs. */
export function dial(
  { sync, token, log, onRejected }: Dialling,
  path: string,
  onOpen: (send: (bytes: Uint8Array) => void) => Line,
): void {
  const url = new URL(path, sync.replace(/^http/, 'ws'))
  let retryMs = 50

  function connect(): void {
    // The first message of a document socket holds the whole Canvas, so it has no size limit.
    const socket = new WebSocket(url, {
      headers: { authorization: `Bearer ${token}` },
      handshakeTimeout: pingMs,
      maxPayload: 0,
    })
    let line: Line | undefined
    let heard = true
    const watchdog = setInterval(() => {
      if (!heard) socket.terminate()
      else if (socket.readyState === socket.OPEN) socket.ping()
      heard = false
    }, pingMs)

    socket.on('open', () => {
      line = onOpen((bytes) => socket.send(bytes))
    })
    socket.on('pong', () => {
      heard = true
    })
    socket.on('message', (bytes: Buffer) => {
      heard = true
      retryMs = 50
      try {
        line?.receive(bytes)
      } catch (err) {
        log.error({ err, path }, 'A message from the sync server could not be handled')
        socket.terminate()
      }
    })
    socket.on('unexpected-response', (_, { statusCode }) => {
      if (statusCode === 401) onRejected(badToken)
      if (statusCode === 422)
        onRejected('A newer Wireroom wrote this Canvas, so upgrade Wireroom on the server.')
      socket.terminate()
    })
    socket.on('error', (err) => log.debug({ err, path }, 'The socket to the sync server failed'))
    socket.on('close', (code) => {
      clearInterval(watchdog)
      line?.closed()
      const rejection = rejections[code]
      if (rejection) return onRejected(rejection)
      retryMs = Math.min(retryMs * 2, longestRetryMs)
      setTimeout(connect, retryMs)
    })
  }
  connect()
}
