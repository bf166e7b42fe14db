import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { admitOwner, type RunnerLaunch } from '@wireroom/protocol'
import { lockFolder } from '@wireroom/protocol/lock'
import { Failure, tell } from '../failure.ts'
import { prepareDataFolder, projectFolder } from '../folders.ts'
import { type Connection, claimFolder, dialServer, granted, stopRunner } from '../server/control.ts'
import { type Address, Host } from '../server/host.ts'
import { Program } from '../server/program.ts'
import { type Announcement, type AnnounceOptions, announce } from './announce.ts'
import { detach, isDetached, reportToParent } from './detach.ts'

export interface UpOptions extends Address, AnnounceOptions {
  data: string
  detach?: boolean
  /** Runs with an owner's token once all is ready, before anyone is told so. */
  prepare?(announcement: Announcement): Promise<void>
}

const joinDeadlineMs = 30_000

/** Runs a folder's runner until a signal or `wireroom stop`, and the server too if none runs yet. */
export async function up(directory: string, options: UpOptions): Promise<void> {
  const project = projectFolder(directory)
  const data = prepareDataFolder(options.data, project)
  if (options.detach && !isDetached) return announce(await detach(data), options)

  let host: Host | undefined
  let runner: Program<object> | undefined
  const stopping = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort())

  /** The lock's holder may still be starting, or already stopping. */
  async function reachServer(): Promise<Connection> {
    for (const deadline = Date.now() + joinDeadlineMs; Date.now() < deadline; await sleep(100)) {
      const lock = host ? undefined : lockFolder(data, 0)
      if (lock) {
        host = new Host(data, options, lock, stopping.signal)
        await host.start()
      }
      const server = await dialServer(data)
      if (server) return server
    }
    throw new Failure(
      `Another Wireroom holds ${data} and does not answer, so end it or choose another --data.`,
    )
  }

  async function run(): Promise<void> {
    const server = await reachServer()
    server.router.call(stopRunner, () => {
      stopping.abort()
      return runner?.stop()
    })
    const claim = await granted(server.peer.call(claimFolder, { folder: project, pid: process.pid }))
    const { url, workspace } = claim
    if (!host && (options.port || options.host || options.publicUrl)) {
      tell(`A server already runs at ${url}, and keeps its address.`)
    }
    if (claim.runner) {
      const launch: RunnerLaunch = {
        project,
        data: join(data, 'runners', workspace),
        sync: claim.runner.sync,
      }
      runner = new Program('runner', {
        until: stopping.signal,
        launch: () => launch,
        env: { WIREROOM_RUNNER_TOKEN: claim.runner.token },
      })
      await runner.start()
    } else tell(`Wireroom already runs ${project}.`)

    const admitted = await granted(
      server.peer.call(admitOwner, {
        workspace,
        withToken: options.json === true || options.prepare !== undefined,
      }),
    )
    const announcement = { url, ...admitted, workspace }
    await options.prepare?.(announcement)
    await (isDetached ? reportToParent({ ready: announcement }) : announce(announcement, options))
    if (runner) await server.closed.then(() => Promise.reject(new Failure('The server has ended.')))
  }

  try {
    await Promise.race([run(), once(stopping.signal, 'abort')])
  } finally {
    await runner?.stop()
    await host?.stop()
    // Lets the answer to `wireroom stop` leave first.
    await sleep(0)
  }
}
