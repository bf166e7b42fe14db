import { join } from 'node:path'
import type { RunnerLaunch } from '@wireroom/protocol'
import { defaultDataFolder } from '../folders.ts'
import { Program } from './program.ts'

interface Assignment {
  project: string
  /** Wireroom's data folder, in which each Workspace's runner has its own. */
  data: string
  workspace: string
  sync: string
  token: string
  logLevel?: string
}

export function runnerProgram(assignment: Assignment, until: AbortSignal): Program<object> {
  const { project, data, workspace, sync, token, logLevel } = assignment
  const launch: RunnerLaunch = {
    project,
    data: join(data, 'runners', workspace),
    sharedData: data,
    otherData: [data, defaultDataFolder()],
    sync,
  }
  return new Program('runner', {
    until,
    logLevel,
    launch: () => launch,
    env: { WIREROOM_RUNNER_TOKEN: token },
  })
}
