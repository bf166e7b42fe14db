import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

/** A loopback TCP proxy that can be cut, or made to swallow all that passes one way. */
export class Cable {
  state: 'whole' | 'cut' | 'losing requests' | 'losing answers' = 'whole'
  readonly #sockets = new Set<Socket>()
  readonly #server = createServer((near) => {
    if (this.state === 'cut') return near.destroy()
    const far = connect(this.port, '127.0.0.1')
    this.#carry(near, far, 'losing requests')
    this.#carry(far, near, 'losing answers')
  })

  private constructor(private readonly port: number) {}

  static async to(url: string): Promise<Cable> {
    const cable = new Cable(Number(new URL(url).port))
    await once(cable.#server.listen(0, '127.0.0.1'), 'listening')
    return cable
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** Ends every connection, since TCP never goes on past a hole. */
  reset(state: Cable['state']): void {
    this.state = state
    for (const socket of this.#sockets) socket.destroy()
  }

  close(): void {
    this.reset('cut')
    this.#server.close()
  }

  #carry(from: Socket, to: Socket, lostWhile: Cable['state']): void {
    this.#sockets.add(from.setNoDelay())
    from.on('data', (bytes) => this.state === lostWhile || to.write(bytes))
    from.on('error', () => {})
    from.on('close', () => {
      this.#sockets.delete(from)
      to.end()
    })
  }
}
