// Sync and a runner as a team hosts them, with a cable between them, and a Canvas to work on.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Running } from '../support/command.ts'
import { type SyncServer, startSync } from '../support/hosted.ts'
import { Cable } from './cable.ts'

/** A program that starts while the runner's disk is failing inherits the limit that fails it. */
export const unlimited = 'ulimit -S -f unlimited'
/** It logs what is typed into it, and has a child that outlives a hang-up. */
const listener = `${unlimited}; nohup sleep 86400 >/dev/null 2>&1 & exec cat >> typed.log`

export interface Stage {
  sync: SyncServer
  cable: Cable
  runner: Running
  startRunner(): Promise<Running>
  /** The runner's own data folder. */
  runnerData: string
  ids: Record<'Builder' | 'Reader' | 'Listener' | 'Shell', string>
}

export async function setStage(): Promise<Stage> {
  const sync = await startSync()
  const cable = await Cable.to(sync.url)
  const startRunner = () => sync.startRunner({ sync: cable.url })
  const runner = await startRunner()
  const ids = await sync.build(
    {
      Builder: { kind: 'agent', allowEditing: true },
      Reader: 'agent',
      Listener: { kind: 'agent', provider: 'custom', command: 'bash', args: ['-c', listener] },
      Shell: 'terminal',
    },
    'Builder - Reader',
  )
  const runnerData = join(sync.root, 'runner/runners', sync.workspace)
  return { sync, cable, runner, startRunner, runnerData, ids }
}

/** The names of the living processes that came from this stage, known by its throwaway home. */
export function processesOf({ sync }: Stage): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'latin1').split('\0')
      if (!/^\d/.test(pid) || !read('environ').includes(`HOME=${sync.home}`)) return []
      const [program = '', ...args] = read('cmdline')
      return /(\w+)\/dist\/main\.js/.exec(args.join(' '))?.[1] ?? program.replace(/^.*\//, '')
    } catch {
      // It has ended, or is another user's.
      return []
    }
  })
}
