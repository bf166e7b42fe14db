import { EventEmitter } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { Socket } from 'node:net'
import type { NetworkState, SyncLaunch } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import pLimit from 'p-limit'
import { log } from '../log.ts'
import { listen } from './listen.ts'
import { outwardAddresses, type Site } from './site.ts'

const fixed = refuse(
  'conflict',
  'Whoever started this server chose its address, so only they can change it, with --host or --public-url.',
)

/**
 * Opens a server that listens on loopback to a network too, and closes it again. That is a second listener
 * beside the first, so nobody who is connected notices.
 */
export class Sharing extends EventEmitter<{ change: [] }> {
  #close: (() => void) | undefined
  readonly #inTurn = pLimit(1)

  constructor(
    private readonly http: Server,
    private readonly site: Site,
    private readonly launch: Pick<SyncLaunch, 'mayShare'>,
  ) {
    super()
  }

  get state(): NetworkState {
    const { url, shared = null, isPrivate } = this.site
    const canShare = this.launch.mayShare === true && isPrivate
    return { url, shared, canShare, addresses: canShare ? outwardAddresses() : [] }
  }

  /** With null, closes it, and every connection that came that way. */
  set(address: string | null): Promise<NetworkState | Refusal> {
    return this.#inTurn(() => this.#set(address ?? undefined))
  }

  close(): void {
    this.#close?.()
    this.#close = undefined
  }

  async #set(address: string | undefined): Promise<NetworkState | Refusal> {
    if (!this.state.canShare) return fixed
    if (address === this.site.shared) return this.state
    const close = address === undefined ? undefined : await this.#open(address)
    if (isRefusal(close)) return close
    this.close()
    this.#close = close
    this.site.shared = address
    log.info({ address }, address ? 'Opened to a network' : 'Closed to the network')
    this.emit('change')
    return this.state
  }

  async #open(host: string): Promise<(() => void) | Refusal> {
    // Kept by hand, because a server forgets the sockets that were upgraded.
    const connections = new Set<Socket>()
    const door = createServer().on('connection', (socket) => {
      connections.add(socket.once('close', () => connections.delete(socket)))
    })
    for (const event of ['request', 'upgrade']) door.on(event, (...args) => this.http.emit(event, ...args))
    const port = await listen(
      door,
      { host, port: this.site.port },
      { host: '"wireroom share"', port: '--port' },
    )
    if (isRefusal(port)) return refuse('conflict', port.message)
    return () => {
      door.close()
      // After the answer to whoever asked for this has left.
      setImmediate(() => {
        for (const socket of connections) socket.destroySoon()
      })
    }
  }
}
