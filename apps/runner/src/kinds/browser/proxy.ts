import { once } from 'node:events'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import type { OwnPorts } from '@wireroom/node/ports'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { destinationOf, nameOfDestination } from '../../services/network/addresses.ts'
import type { PageNetwork } from './network.ts'

const failuresKept = 100
// SOCKS5, as in RFC 1928.
const noAuthentication = Buffer.of(5, 0)
const connectByName = Buffer.of(5, 1, 0, 3)
const reply = (code: number) => Buffer.of(5, code, 0, 1, 0, 0, 0, 0, 0, 0)

/**
 * The page's only way to the network. Every connection passes here with its name unresolved, whether it is for a
 * redirect, a frame, a worker or a WebSocket, so one check on the real address covers them all.
 */
export class PageProxy {
  readonly #server = createServer((client) => {
    client.on('error', () => client.destroy())
    this.#serve(client).catch(() => client.destroy())
  })
  readonly #failures = new Map<string, Refusal>()

  constructor(
    private readonly ports: OwnPorts,
    private readonly network: PageNetwork,
  ) {}

  /** Answers with its address. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    const { port } = this.#server.address() as AddressInfo
    this.#server.once('close', this.ports.note(port))
    return `socks5://127.0.0.1:${port}`
  }

  close(): void {
    this.#server.close()
  }

  /** Why the last connection for this address failed. Chromium itself learns only that it did. */
  failureOf(address: string): Refusal | undefined {
    return this.#failures.get(nameOfDestination(destinationOf(address)))
  }

  async #serve(client: Socket): Promise<void> {
    const [, methods = 0] = await read(client, 2)
    await read(client, methods)
    client.write(noAuthentication)
    const request = await read(client, 5)
    if (!request.subarray(0, 4).equals(connectByName)) return void client.end(reply(7))
    const rest = await read(client, request.readUInt8(4) + 2)
    const [host, port] = [rest.subarray(0, -2).toString(), rest.readUInt16BE(rest.length - 2)]

    const name = nameOfDestination({ host, port })
    const server = await this.network
      .connect({ host, port })
      .catch(({ code }: NodeJS.ErrnoException) =>
        code === 'ENOTFOUND' || code === 'EAI_AGAIN'
          ? refuse('unavailable', `The name ${host} was not found. Check the address.`)
          : refuse('unavailable', `Nothing answers at ${name} (${code}). Start its server, then reload.`),
      )
    this.#failures.delete(name)
    if (isRefusal(server)) {
      this.#failures.set(name, server)
      for (const old of [...this.#failures.keys()].slice(0, -failuresKept)) this.#failures.delete(old)
      return void client.end(reply(2))
    }
    server.on('error', () => client.destroy())
    if (client.destroyed) return void server.destroy()
    client.on('close', () => server.destroy()).write(reply(0))
    client.setNoDelay().pipe(server).pipe(client)
  }
}

async function read(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(length)
    if (bytes) return bytes
    await once(socket, 'readable')
  }
}
