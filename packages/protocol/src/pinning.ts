// Trusting one certificate by its fingerprint, for a server that no authority vouches for.
import { Agent, type RequestOptions } from 'node:https'
import type { Duplex } from 'node:stream'
import { type ConnectionOptions, connect } from 'node:tls'

const handshakeMs = 10_000

export const wrongFingerprint = 'WRONG_FINGERPRINT'

/** A SHA-256 fingerprint as Node writes it, from any of the ways in which browsers and OpenSSL show one. */
export function readFingerprint(text: string): string | undefined {
  const digits = text.replace(/[\s:]/g, '').toUpperCase()
  return /^[0-9A-F]{64}$/.test(digits) ? digits.match(/../g)?.join(':') : undefined
}

/** A request gets its connection only once the certificate has matched, so no token is sent to another. */
export class PinnedAgent extends Agent {
  constructor(private readonly fingerprint: string) {
    super()
  }

  override createConnection(
    options: RequestOptions,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const socket = connect({ ...(options as ConnectionOptions), rejectUnauthorized: false })
    const fail = (error: Error) => done(error, socket)
    const deadline = setTimeout(
      () => socket.destroy(failure('ETIMEDOUT', 'The handshake timed out.')),
      handshakeMs,
    )
    socket.once('error', fail).once('close', () => clearTimeout(deadline))
    socket.once('secureConnect', () => {
      clearTimeout(deadline)
      if (socket.getPeerCertificate().fingerprint256 === this.fingerprint)
        done(null, socket.off('error', fail))
      else socket.destroy(failure(wrongFingerprint, "The server's certificate has another fingerprint."))
    })
  }
}

const failure = (code: string, message: string) => Object.assign(new Error(message), { code })
