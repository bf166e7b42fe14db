import { isLoopback } from '@wireroom/protocol'
import { Hopeless, tell } from '../platform/failure.ts'
import { prepareDataFolder, projectFolder } from '../platform/folders.ts'
import { identifyRunner, runnerToken } from '../platform/remote.ts'
import { keepBackups } from '../services/server/rolling-backups.ts'
import { runnerProgram } from '../services/server/runner.ts'
import { inForeground } from './foreground.ts'

export interface RunnerOptions {
  sync: string
  fingerprint?: string
  data: string
  json?: boolean
  logLevel?: string
  unconfined?: boolean
}

/** Runs a folder's runner for a server elsewhere, until a signal or until that server turns it away. */
export async function runner(directory: string, options: RunnerOptions): Promise<void> {
  const { sync, fingerprint, logLevel, unconfined } = options
  const token = runnerToken()
  const project = projectFolder(directory)
  const data = prepareDataFolder(options.data, project)
  if (sync.startsWith('http:') && !isLoopback(new URL(sync).hostname)) {
    tell(`${sync} is not encrypted, so anyone on the way can read the token and the terminals.`)
  }
  await inForeground(async ({ signal, onStop }) => {
    const { workspace, name } = await identifyRunner({ url: sync, fingerprint }, token)
    const program = runnerProgram(
      { project, data, workspace, sync, fingerprint, token, logLevel, unconfined },
      signal,
    )
    onStop(() => program.stop())
    await program.start()
    onStop(keepBackups({ data }))
    const forPeople = `${project} now runs "${name}", at ${sync}/?w=${workspace}`
    console.log(options.json ? JSON.stringify({ url: sync, workspace }) : forPeople)
    throw new Hopeless(await program.gaveUp)
  })
}
