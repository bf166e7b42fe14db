import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isLocked } from '@wireroom/node/lock'
import type { RunnerLaunch } from '@wireroom/protocol'
import { defaultDataFolder } from '../../platform/folders.ts'
import { Program } from './program.ts'

interface Assignment {
  project: string
  /** Wireroom's data folder, in which each Workspace's runner has its own. */
  data: string
  workspace: string
  sync: string
  fingerprint?: string
  token: string
  logLevel?: string
  unconfined?: boolean
}

const runnersIn = (data: string) => join(data, 'runners')

/** The Workspaces for which a runner uses this data folder now, whichever command started it. */
export function servedFrom(data: string): string[] {
  const runners = runnersIn(data)
  return (existsSync(runners) ? readdirSync(runners) : []).filter((workspace) =>
    isLocked(join(runners, workspace)),
  )
}

export function runnerProgram(assignment: Assignment, until: AbortSignal): Program<object> {
  const { project, data, workspace, sync, fingerprint, token, logLevel, unconfined } = assignment
  const launch: RunnerLaunch = {
    project,
    data: join(runnersIn(data), workspace),
    sharedData: data,
    otherData: [data, defaultDataFolder()],
    unconfined,
    sync: fingerprint ? `${sync}#${fingerprint}` : sync,
  }
  return new Program('runner', {
    until,
    logLevel,
    launch: () => launch,
    env: { WIREROOM_RUNNER_TOKEN: token },
  })
}
