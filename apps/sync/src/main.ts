// The sync server as a process. The `wireroom` command forks it.
import { fileURLToPath } from 'node:url'
import {
  type LaunchReport,
  launchVariable,
  Peer,
  Router,
  type SyncReady,
  syncLaunch,
} from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { answerLauncher } from './identity/launcher.ts'
import { logFault } from './log.ts'
import { startServer } from './server.ts'

/** How long a stop waits for a disk that keeps failing. */
const stopDeadlineMs = 5000

/** The callback takes the error of a parent that has gone. */
const report = (message: LaunchReport<SyncReady>, then = () => {}) => process.send?.(message, then)

process.umask(0o077)
const launch = syncLaunch.parse(JSON.parse(process.env[launchVariable] ?? '{}'))
const server = await startServer(launch, fileURLToPath(new URL('../../web/dist', import.meta.url)))

if (isRefusal(server)) report({ failed: server.message }, () => process.exit(1))
else {
  const router = new Router(logFault)
  answerLauncher(router, server)
  const launcher = new Peer((frame) => process.send?.(frame, () => {}), router.dispatch)
  process.on('message', (frame: Uint8Array) => launcher.receive(frame))

  const stop = async () => {
    setTimeout(() => process.exit(1), stopDeadlineMs)
    await server.close()
    process.exit(0)
  }
  for (const event of ['SIGTERM', 'disconnect']) process.on(event, stop)
  // A terminal signals the whole group. The launcher stops this last, once the runners have had their say.
  for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => process.connected || stop())
  if (process.connected === false) await stop()

  const { port, url, localUrl } = server.site
  report({ ready: { port, url, localUrl } })
}
