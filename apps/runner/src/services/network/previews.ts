import { once } from 'node:events'
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net'
import type { OpenPort } from '@wireroom/protocol'
import { splice } from './splice.ts'

/** Serves the ports of a private loopback on this machine's own, for as long as something listens on them. */
export class Previews {
  readonly #open = new Map<number, Server[]>()
  /** A server that restarts keeps its address, and so the tab that shows it. */
  readonly #outer = new Map<number, number>()

  /** `mayKeep` says whether a port may have the same number outside, if that is free. */
  constructor(
    private readonly dialInside: (port: number) => Promise<Socket | undefined>,
    private readonly mayKeep: (port: number) => boolean,
  ) {}

  get ports(): OpenPort[] {
    return [...this.#open.keys()]
      .sort((a, b) => a - b)
      .map((port) => ({ port, url: `http://localhost:${this.#outer.get(port)}` }))
  }

  async show(ports: ReadonlySet<number>): Promise<void> {
    for (const [port, servers] of this.#open) {
      if (ports.has(port)) continue
      this.#open.delete(port)
      for (const server of servers) server.close()
    }
    for (const port of ports) {
      const wished = this.mayKeep(port) ? port : this.#outer.get(port)
      // A free number can turn out to be taken in the other family.
      for (const outer of [wished ?? 0, 0, 0]) if (!this.#open.has(port)) await this.#listen(port, outer)
    }
  }

  /** `localhost` is either address, so both must be ours, unless the machine has no IPv6. */
  async #listen(port: number, wished: number): Promise<void> {
    const [four, six] = [this.#serverFor(port), this.#serverFor(port)]
    try {
      await once(four.listen(wished, '127.0.0.1'), 'listening')
      const outer = (four.address() as AddressInfo).port
      await once(six.listen(outer, '::1'), 'listening').catch((error) => {
        if (error.code === 'EADDRINUSE') throw error
      })
      this.#outer.set(port, outer)
      this.#open.set(port, [four, six])
    } catch {
      four.close()
    }
  }

  #serverFor(port: number): Server {
    return createServer({ allowHalfOpen: true, noDelay: true }, async (client) => {
      client.on('error', () => client.destroy())
      const server = await this.dialInside(port)
      if (server) splice(client, server)
      else client.destroy()
    })
  }
}
