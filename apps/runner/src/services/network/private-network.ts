import type { Socket as Datagrams } from 'node:dgram'
import { isIP, type Server, type Socket } from 'node:net'
import type { NodeId } from '@wireroom/graph'
import { type OpenPort, Turns } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type Destination, destinationOf, dial } from './addresses.ts'
import { type Egress, type Guest, isLoopbackName, keyOf } from './egress.ts'
import type { Holder } from './holder.ts'
import { Names, nameServer } from './names.ts'
import { Network } from './network.ts'
import { Previews } from './previews.ts'
import { socketsHeldBy, socketsOf } from './sockets.ts'
import { splice } from './splice.ts'
import type { Scheme } from './upstream.ts'

/** Below the ports that the kernel hands out, and no program's usual one. */
const proxyPort = 19_128
/** Open for every name. A sandbox cannot listen on ports as low as these, so they are in nobody's way. */
const usualPorts = [22, 80, 443]
const webPorts: Record<number, Scheme> = { 80: 'http', 443: 'https' }

/**
 * A checkout's own loopback. The only ways out are sockets that the runner serves in it: the proxy, the agents'
 * endpoint, a name server, and a port for each host that a sandbox is allowed.
 */
export class PrivateNetwork extends Network {
  /** The first process of each session in it. */
  readonly sessions = new Map<NodeId, number>()
  readonly #names = new Names()
  readonly #previews: Previews
  /** By `address:port`. */
  readonly #servers = new Map<string, Server>()
  readonly #forwarded = new Set<string>()
  readonly #asked = new Set<string>()
  /** By the inode of a listening socket. */
  readonly #owners = new Map<string, { port: number; node?: NodeId }>()
  readonly #turns = new Turns()
  #nameServer: Datagrams | undefined

  constructor(
    egress: Egress,
    readonly holder: Holder,
    private readonly options: { endpointPort: number; mayKeep(port: number): boolean },
  ) {
    super(egress)
    this.#previews = new Previews((port) => this.dialInside(port), options.mayKeep)
  }

  override async open(): Promise<this> {
    const { endpointPort } = this.options
    const endpoint = () => dial([{ address: '127.0.0.1', family: 4 }], endpointPort).catch(() => undefined)
    this.proxyPort = proxyPort
    const [datagrams] = await Promise.all([
      this.holder.open('datagrams', nameServer, 53),
      this.#serve('127.0.0.1', proxyPort, (client) => void this.proxy.emit('connection', client)),
      this.#serve('127.0.0.1', endpointPort, async (client) => join(client, await endpoint())),
      ...usualPorts.map((port) => this.#serve('0.0.0.0', port, (client) => this.#forward(client))),
    ])
    this.#nameServer = datagrams.on('error', () => {})
    datagrams.on('message', (query, { port, address }) => {
      const reply = this.#names.answer(query)
      if (reply && port > 0) datagrams.send(reply, port, address)
    })
    return this
  }

  /** Has the next `update` open a public host's port for programs that ignore the proxy. It allows nothing. */
  listenFor(host: string): void {
    if (!host.startsWith('localhost:')) this.#asked.add(host)
  }

  /** A port that a program inside has taken first stays that program's. */
  override update(): Promise<void> {
    return this.#turns.take('forwarding', async () => {
      const allowed = [...this.#asked, ...this.guests.flatMap((guest) => [...this.egress.allowed(guest)])]
      const wanted = new Map(
        allowed
          .flatMap((key) => this.#placesOf(destinationOf(`http://${key}`)))
          .map((place) => [`${place.host}:${place.port}`, place]),
      )
      for (const key of this.#forwarded) {
        if (wanted.has(key)) continue
        this.#servers.get(key)?.close()
        this.#servers.delete(key)
        this.#forwarded.delete(key)
      }
      const missing = [...wanted].filter(([key]) => !this.#servers.has(key))
      await Promise.allSettled(
        missing.map(async ([key, { host, port }]) => {
          await this.#serve(host, port, (client) => this.#forward(client))
          this.#forwarded.add(key)
        }),
      )
    })
  }

  /** What its programs listen on, or with `node` those of one session. */
  ports(node?: NodeId): OpenPort[] {
    const owned = [...this.#owners.values()].filter((owner) => node === undefined || owner.node === node)
    return this.#previews.ports.filter(({ port }) => owned.some((owner) => owner.port === port))
  }

  /** Brings `ports` up to date. */
  look(): Promise<void> {
    return this.#turns.take('looking', async () => {
      const listening = this.holder.isAlive ? await this.#programsListening() : []
      for (const inode of this.#owners.keys()) {
        if (!listening.some((socket) => socket.inode === inode)) this.#owners.delete(inode)
      }
      const fresh = listening.filter(({ inode }) => !this.#owners.has(inode))
      const owners = await this.#ownersOf(fresh.map(({ inode }) => inode))
      for (const [index, { inode, port }] of fresh.entries())
        this.#owners.set(inode, { port, node: owners[index] })
      await this.#previews.show(new Set(listening.map(({ port }) => port)))
    })
  }

  /** A connection to the program that listens on this port, if one does. */
  async dialInside(port: number): Promise<Socket | undefined> {
    const socket = (await this.#programsListening()).find((each) => each.port === port)
    return socket && this.holder.open('connection', socket.host, port).catch(() => undefined)
  }

  override close(): void {
    this.holder.close()
    this.#nameServer?.close()
    for (const server of this.#servers.values()) server.close()
    void this.look()
  }

  protected override async behind({ remotePort }: Socket): Promise<Guest[]> {
    if (this.guests.length < 2) return this.guests
    const sockets = (await socketsOf(this.holder.pid)).filter(
      ({ port, inode }) => port === remotePort && inode !== '0',
    )
    // A second socket on the same port could be a decoy.
    const [owner] = sockets.length === 1 ? await this.#ownersOf(sockets.map(({ inode }) => inode)) : []
    const owned = this.guests.filter(({ nodes }) => `${nodes}` === owner)
    return owned.length > 0 ? owned : this.guests
  }

  protected override async inside({ host, port }: Destination): Promise<Socket | undefined> {
    return isLoopbackName(host) ? this.dialInside(port) : undefined
  }

  async #programsListening(): ReturnType<typeof socketsOf> {
    const isOurs = (host: string, port: number) =>
      usualPorts.includes(port) || this.#servers.has(`${host}:${port}`)
    return (await socketsOf(this.holder.pid)).filter(
      ({ isListening, host, port }) => isListening && !isOurs(host, port),
    )
  }

  async #ownersOf(inodes: string[]): Promise<(NodeId | undefined)[]> {
    if (inodes.length === 0) return []
    const held = await Promise.all(
      [...this.sessions].map(async ([node, pid]) => ({ node, sockets: await socketsHeldBy(pid) })),
    )
    return inodes.map((inode) => held.find(({ sockets }) => sockets.has(inode))?.node)
  }

  /** Where a program inside dials to get to a destination. Any other IP address is reached through the proxy alone. */
  #placesOf({ host, port }: Destination): Destination[] {
    if (usualPorts.includes(port)) return []
    const addresses =
      host === 'localhost' ? ['127.0.0.1', '::1'] : isIP(host) ? [host] : [this.#names.addressOf(host)]
    return addresses.flatMap((address) => (address ? { host: address, port } : []))
  }

  async #forward(client: Socket): Promise<void> {
    const { localAddress = '', localPort: port = 0 } = client
    const destination = { host: this.#names.nameAt(localAddress) ?? localAddress, port }
    const isForAll = this.guests.every((guest) => this.egress.allowed(guest).has(keyOf(destination)))
    const guests = isForAll && isLoopbackName(destination.host) ? this.guests : await this.behind(client)
    const server = await this.egress.connect(guests, destination, webPorts[port] ?? 'other')
    join(client, isRefusal(server) ? undefined : server)
  }

  async #serve(host: string, port: number, accept: (client: Socket) => void | Promise<void>): Promise<void> {
    const server = await this.holder.open('server', host, port)
    this.#servers.set(`${host}:${port}`, server)
    server
      .on('error', () => {})
      .on('connection', async (client) => {
        client.allowHalfOpen = true
        client.setNoDelay().on('error', () => client.destroy())
        await accept(client)
      })
  }
}

function join(client: Socket, server: Socket | undefined): void {
  if (server) splice(client, server)
  else client.resetAndDestroy()
}
