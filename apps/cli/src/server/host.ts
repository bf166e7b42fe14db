// The part that only a data folder's first command plays: it runs sync, and answers the other commands.
import { basename, join } from 'node:path'
import {
  admitMember,
  admitOwner,
  adoptFolder,
  openHome,
  Peer,
  type SyncBackends,
  type SyncLaunch,
  type SyncReady,
} from '@wireroom/protocol'
import { isRefusal, refuse } from '@wireroom/rules'
import {
  type Connection,
  claimFolder,
  getStatus,
  granted,
  listenForCommands,
  stopRunner,
  stopServer,
} from './control.ts'
import { Program } from './program.ts'
import { readRecord, writeRecord } from './record.ts'

export interface ServerOptions extends SyncBackends {
  port?: number
  host?: string
  publicUrl?: string
  trustProxy?: string[]
  logLevel?: string
}

const defaultPort = 4780
const stopping = refuse('unavailable', 'The server is stopping, so try again in a moment.')

export class Host {
  readonly #sync: Program<SyncReady>
  readonly #claims = new Map<string, { holder: Connection; pid: number; workspace: string }>()
  #launcher = new Peer(ignore, ignore)
  #claiming: Promise<unknown> = Promise.resolve()
  #stopped: Promise<void> | undefined
  #home: string | undefined
  #end = ignore
  /** Resolves once it has stopped. */
  readonly ended = new Promise<void>((resolve) => {
    this.#end = resolve
  })

  constructor(
    private readonly data: string,
    { port, host = '127.0.0.1', publicUrl, trustProxy, database, redis, logLevel }: ServerOptions,
    private readonly lock: { release(): void },
    until: AbortSignal,
  ) {
    // Keeping the port keeps bookmarks, and the edits that a browser made while the server was down.
    const last = readRecord(data)?.port
    let launch: SyncLaunch = {
      data: join(data, 'sync'),
      host,
      publicUrl,
      trustProxy,
      database,
      redis,
      port: port || (last ?? port ?? defaultPort),
      orAnyPort: port === 0 || (port ?? last) === undefined,
    }
    this.#sync = new Program('sync', {
      until,
      logLevel,
      launch: () => launch,
      onReady: (ready, child) => {
        launch = { ...launch, port: ready.port, orAnyPort: false }
        const launcher = new Peer((frame) => child.send(frame, ignore), ignore)
        child.on('message', (frame: Uint8Array) => launcher.receive(frame))
        child.once('exit', () => launcher.close())
        this.#launcher = launcher
      },
    })
  }

  async start(): Promise<SyncReady> {
    const ready = await this.#sync.start()
    const control = await listenForCommands((connection) => this.#serve(connection, ready))
    writeRecord(this.data, { port: ready.port, control })
    return ready
  }

  async openHome(): Promise<{ workspace: string; isNew: boolean }> {
    const home = await granted(this.#launcher.call(openHome, {}))
    this.#home = home.workspace
    return home
  }

  admit(workspace: string, withToken: boolean): Promise<{ signInUrl: string; token?: string }> {
    return granted(this.#launcher.call(admitOwner, { workspace, withToken }))
  }

  /** Runners first, so that their last edits and events are saved. */
  stop(): Promise<void> {
    this.#stopped ??= (async () => {
      const holders = [...this.#claims.values()].map(({ holder }) => holder)
      await Promise.all(holders.map(({ peer }) => peer.call(stopRunner, {}, { deadlineMs: 15_000 })))
      await this.#sync.stop()
      this.lock.release()
      this.#end()
    })()
    return this.#stopped
  }

  #serve(connection: Connection, ready: SyncReady): void {
    const { router } = connection
    router.call(admitMember, (params) => this.#launcher.call(admitMember, params))
    router.call(admitOwner, (params) => this.#launcher.call(admitOwner, params))
    router.call(stopServer, () => this.stop())
    router.call(getStatus, () => ({
      url: ready.url,
      localUrl: ready.localUrl,
      pid: process.pid,
      syncPid: this.#sync.pid,
      home: this.#home,
      workspaces: [...this.#claims].map(([folder, { workspace, pid }]) => ({ id: workspace, folder, pid })),
    }))
    router.call(claimFolder, (params) => {
      // One at a time, or two commands started at once would both run the folder.
      const claim = this.#claiming.then(() => this.#claim(connection, params, ready))
      this.#claiming = claim
      return claim
    })
  }

  async #claim(holder: Connection, { folder, pid }: { folder: string; pid: number }, ready: SyncReady) {
    const taken = this.#claims.get(folder)
    if (this.#stopped) return stopping
    if (taken) return { workspace: taken.workspace, url: ready.url }
    const adopted = await this.#launcher.call(adoptFolder, { folder, name: basename(folder) || folder })
    if (isRefusal(adopted)) return adopted
    const { workspace, runnerToken } = adopted
    this.#claims.set(folder, { holder, pid, workspace })
    void holder.closed.then(() => this.#claims.delete(folder))
    return { workspace, url: ready.url, runner: { sync: ready.localUrl, token: runnerToken } }
  }
}

function ignore(): void {}
