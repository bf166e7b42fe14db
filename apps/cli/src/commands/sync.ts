import { lockFolder } from '@wireroom/node/lock'
import type { Command } from 'commander'
import { Failure } from '../platform/failure.ts'
import { prepareDataFolder } from '../platform/folders.ts'
import { Host, type ServerOptions } from '../services/server/host.ts'
import { type AnnounceOptions, announce } from './announce.ts'
import { detach, isDetached, reportToParent } from './detach.ts'
import { inForeground } from './foreground.ts'

export interface SyncOptions extends ServerOptions, AnnounceOptions {
  data: string
  detach?: boolean
}

/** Long enough for a server that was told to stop to have ended. */
const handoverMs = 2000

/** Runs the server alone, until a signal or `wireroom stop`. */
export async function sync(options: SyncOptions, command: Command): Promise<void> {
  // Takes the arguments, with any password in them, out of the list of processes.
  if (options.database || options.redis) process.title = 'wireroom sync'
  const data = prepareDataFolder(options.data)
  if (options.detach && !isDetached) return announce(await detach(data, command), options)

  const lock = lockFolder(data, handoverMs)
  if (!lock) {
    throw new Failure(`A server already runs on ${data}, so stop it or give this one another --data.`)
  }
  await inForeground(async ({ signal, onStop }) => {
    const host = new Host(data, options, lock, signal)
    onStop(() => host.stop())
    const { url } = await host.start()
    const { workspace, isNew } = await host.openHome()
    // A service's output is kept, so a link is not printed at every start.
    const wantsLink = options.json || (isNew && !options.quiet)
    const admitted = wantsLink ? await host.admit(workspace, options.json === true) : {}
    const announcement = { url, ...admitted, workspace }
    await (isDetached ? reportToParent({ ready: announcement }) : announce(announcement, options))
    await host.ended
  })
}
