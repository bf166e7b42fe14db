// Two network namespaces, joined to each other and to nothing else. Wireroom runs in the near one, and the far one
// holds made-up hosts, so no address that a test dials can be anybody's real one.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer, type Server, type Socket } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import type { AgentClient } from './agent-client.ts'
import { freePort } from './free-port.ts'
import { Wireroom } from './wireroom.ts'

/** For `needs`. */
export const lanPrograms = ['ip', 'unshare', 'nsenter']

export const hosts = {
  intranet: '10.77.0.2',
  printer: '10.77.0.3',
  linkLocal: '169.254.77.2',
  outside: '203.0.113.2',
}
/** Wireroom's own address on the private network. */
export const ownAddress = '10.77.0.1'

/** Holds a namespace open. It listens or connects there when asked, and hands the socket over. */
const holder = `
  const net = require('node:net')
  process.on('disconnect', process.exit).on('message', ({ id, verb, host, port }) => {
    const made = verb === 'listen' ? net.createServer().listen(port, host) : net.connect(port, host)
    made.on('error', () => process.send({ id }))
    made.on(verb === 'listen' ? 'listening' : 'connect', () => process.send({ id }, made, () => made.close?.()))
  })
  process.send('ready')`

async function hold(program: string, ...args: string[]): Promise<ChildProcess> {
  const child = spawn(program, [...args, process.execPath, '-e', holder], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
  await once(child.setMaxListeners(0), 'message')
  return child
}

const entering = ({ pid }: ChildProcess) => [
  '-t',
  `${pid}`,
  '--user',
  '--net',
  '--mount',
  '--preserve-credentials',
]

export class WireroomOnLan extends Wireroom {
  #near!: ChildProcess
  #far!: ChildProcess
  readonly #servers: Server[] = []
  readonly #reachable = new Set<string>()
  #requests = 0

  /** With `ordinary`, Wireroom is not root in its namespace. */
  static async start({
    prepare,
    ordinary = false,
  }: {
    prepare?(wireroom: WireroomOnLan): unknown
    ordinary?: boolean
  } = {}): Promise<WireroomOnLan> {
    const wireroom = new WireroomOnLan()
    await wireroom.#build(ordinary ? ['unshare', '--map-user=daemon', '--map-group=daemon'] : [])
    await prepare?.(wireroom)
    wireroom.url = `http://127.0.0.1:${await freePort()}`
    await wireroom.#reach(wireroom.url)
    await wireroom.start()
    return wireroom
  }

  /** Replaces what names mean to Wireroom. */
  setNames(addresses: Record<string, string>): void {
    const lines = Object.entries({ localhost: '127.0.0.1', ...addresses }).map(
      ([name, at]) => `${at} ${name}\n`,
    )
    writeFileSync(join(this.root, 'hosts'), lines.join(''))
  }

  /** Listens at one of `hosts`, or at one of Wireroom's own addresses. */
  async listen(host: string, port: number, onConnection: (socket: Socket) => void): Promise<void> {
    const side = Object.values(hosts).includes(host) ? this.#far : this.#near
    const server = await this.#ask<Server>(side, { verb: 'listen', host, port })
    if (!server) throw new Error(`Nothing could listen at ${host}:${port}.`)
    this.#servers.push(server.on('connection', onConnection))
  }

  override async reconnect(client: Pick<AgentClient, 'endpoint'>): Promise<AgentClient> {
    await this.#reach(client.endpoint.url)
    return super.reconnect(client)
  }

  override async dispose(): Promise<void> {
    await super.dispose()
    for (const server of this.#servers) server.close()
    for (const child of [this.#near, this.#far]) child.disconnect()
  }

  async #build(launcher: string[]): Promise<void> {
    this.#near = await hold('unshare', '--map-root-user', '--net', '--mount')
    this.#far = await hold('nsenter', ...entering(this.#near), 'unshare', '--net')
    this.setNames({})
    const run = (side: ChildProcess, ...lines: string[]) =>
      execFileSync('nsenter', [...entering(side), 'sh', '-ec', lines.join('\n')], {
        env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' },
      })
    const bringUp = (device: string, addresses: string[]) => [
      ...addresses.map((address) => `ip address add ${address}/24 dev ${device}`),
      `ip link set ${device} up`,
    ]
    run(
      this.#near,
      `mount --bind ${join(this.root, 'hosts')} /etc/hosts`,
      'ip link set lo up',
      `ip link add near type veth peer name far netns ${this.#far.pid}`,
      ...bringUp('near', [ownAddress, '169.254.77.1', '203.0.113.1']),
    )
    run(this.#far, ...bringUp('far', Object.values(hosts)))

    const command = JSON.stringify([...entering(this.#near), ...launcher, process.execPath, this.cli])
    this.cli = join(this.root, 'enter.cjs')
    writeFileSync(
      this.cli,
      `const child = require('node:child_process').spawn('nsenter', [...${command}, ...process.argv.slice(2)], { stdio: 'inherit' })
      process.on('SIGTERM', () => child.kill())`,
    )
  }

  /** Makes an address on Wireroom's loopback work from the test too. */
  async #reach(url: string): Promise<void> {
    const { port } = new URL(url)
    if (this.#reachable.has(port)) return
    this.#reachable.add(port)
    const server = createServer(async (client) => {
      client.on('error', () => {})
      const inside = await this.#ask<Socket>(this.#near, { verb: 'connect', host: '127.0.0.1', port })
      if (inside) pipeline(client, inside, client, () => {})
      else client.destroy()
    })
    this.#servers.push(server)
    await once(server.listen(Number(port), '127.0.0.1'), 'listening')
  }

  #ask<Handle>(side: ChildProcess, request: object): Promise<Handle | undefined> {
    const id = this.#requests++
    side.send({ id, ...request })
    return new Promise((resolve) => {
      side.on('message', function hear(answer: { id: number }, handle) {
        if (answer.id !== id) return
        side.off('message', hear)
        resolve(handle as Handle | undefined)
      })
    })
  }
}
