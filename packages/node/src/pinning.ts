// Reaching the sync server over TLS: through the user's proxy, and by its fingerprint if no authority vouches for it.

import { once } from 'node:events'
import { Agent, type RequestOptions } from 'node:https'
import type { Duplex } from 'node:stream'
import { type ConnectionOptions, connect, type TLSSocket } from 'node:tls'
import { callbackify } from 'node:util'
import { isLoopback } from '@wireroom/protocol'
import { proxyFor, tunnelThrough } from './proxy.ts'

const handshakeMs = 10_000

export const wrongFingerprint = 'WRONG_FINGERPRINT'

/** A SHA-256 fingerprint as Node writes it, from any of the ways in which browsers and OpenSSL show one. */
export function readFingerprint(text: string): string | undefined {
  const digits = text.replace(/[\s:]/g, '').toUpperCase()
  return /^[0-9A-F]{64}$/.test(digits) ? digits.match(/../g)?.join(':') : undefined
}

/** Nothing if Node's own agent will do. */
export function serverAgent(url: string, fingerprint?: string): Agent | undefined {
  const { protocol, hostname, port } = new URL(url)
  const proxy = protocol === 'https:' && !isLoopback(hostname) ? proxyFor(url) : undefined
  return proxy || fingerprint ? new ServerAgent(`${hostname}:${port || 443}`, proxy, fingerprint) : undefined
}

/** A request gets its connection only once the certificate has matched, so no token is sent to another. */
class ServerAgent extends Agent {
  constructor(
    private readonly address: string,
    private readonly proxy: URL | undefined,
    private readonly fingerprint: string | undefined,
  ) {
    super()
  }

  override createConnection(
    options: RequestOptions,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    callbackify(() => this.#connect(options as ConnectionOptions))(done)
  }

  async #connect(options: ConnectionOptions): Promise<Duplex> {
    const { proxy, fingerprint } = this
    const late = new AbortController()
    const deadline = setTimeout(() => late.abort(), handshakeMs)
    let socket: TLSSocket | undefined
    try {
      const tunnel = proxy && (await tunnelThrough(proxy, this.address, late.signal))
      socket = connect({ ...options, socket: tunnel, ...(fingerprint && { rejectUnauthorized: false }) })
      await once(socket, 'secureConnect', { signal: late.signal })
      if (!fingerprint || socket.getPeerCertificate().fingerprint256 === fingerprint) return socket
      throw failure(wrongFingerprint, "The server's certificate has another fingerprint.")
    } catch (error) {
      socket?.destroy()
      throw late.signal.aborted ? failure('ETIMEDOUT', 'The handshake timed out.') : error
    } finally {
      clearTimeout(deadline)
    }
  }
}

const failure = (code: string, message: string) => Object.assign(new Error(message), { code })
