import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { randomId } from '@wireroom/graph'
import type { Destination } from './addresses.ts'
import type { Egress, Guest } from './egress.ts'
import { createProxy } from './proxy.ts'

/** What the sandboxes of one checkout dial through. This one shares the machine's loopback, as macOS must. */
export class Network {
  proxyPort = 0
  protected readonly proxy: Server
  /** Shared, because a CLI may hide its sockets, and then cannot be told from its neighbours. */
  readonly #endpoints = new Set<string>()
  readonly #guests = new Map<string, Guest & { password: string }>()

  constructor(protected readonly egress: Egress) {
    this.proxy = createProxy(egress, {
      guestsOf: async (socket, password) => {
        const guest = this.guests.find((each) => each.password === password)
        return guest ? [guest] : this.behind(socket)
      },
      inside: (destination) => this.inside(destination),
    })
  }

  get guests(): (Guest & { password: string })[] {
    return [...this.#guests.values()]
  }

  async open(): Promise<this> {
    await once(this.proxy.listen(0, '127.0.0.1'), 'listening')
    this.proxyPort = (this.proxy.address() as AddressInfo).port
    return this
  }

  /** The guest for these Nodes, and the address of the proxy with its own password. */
  join(nodes: Guest['nodes']): { guest: Guest; proxyUrl: string } {
    const guest = this.#guests.get(`${nodes}`) ?? {
      nodes,
      endpoints: this.#endpoints,
      password: randomId() + randomId(),
    }
    this.#guests.set(`${nodes}`, guest)
    return { guest, proxyUrl: `http://wireroom:${guest.password}@127.0.0.1:${this.proxyPort}` }
  }

  leave({ nodes }: Guest): void {
    this.#guests.delete(`${nodes}`)
  }

  /** Makes what the guests are allowed reachable for programs that ignore the proxy. */
  async update(): Promise<void> {}

  close(): void {
    this.proxy.close()
  }

  /** The guests that may have made a connection. Anyone on the machine could have made this one. */
  protected async behind(_socket: Socket): Promise<Guest[]> {
    return []
  }

  protected async inside(_destination: Destination): Promise<Socket | undefined> {
    return undefined
  }
}
