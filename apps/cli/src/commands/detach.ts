import { fork } from 'node:child_process'
import { openSync } from 'node:fs'
import { join } from 'node:path'
import type { LaunchReport } from '@wireroom/protocol'
import type { Command } from 'commander'
import { Failure } from '../platform/failure.ts'
import { variablesOf } from '../platform/variables.ts'
import type { Announcement } from './announce.ts'

/** True in the background copy of the command. Nothing that it starts inherits the mark. */
export const isDetached = process.env.WIREROOM_DETACHED === '1'
delete process.env.WIREROOM_DETACHED

/** Runs this same command again in the background, and resolves when it is ready. */
export function detach(data: string, command: Command): Promise<Announcement> {
  const logPath = join(data, 'wireroom.log')
  const log = openSync(logPath, 'a', 0o600)
  const child = fork(new URL('main.js', import.meta.url), [command.name(), '--', ...command.args], {
    detached: true,
    env: { ...process.env, ...variablesOf(command), WIREROOM_DETACHED: '1' },
    stdio: ['ignore', log, log, 'ipc'],
  })
  return new Promise((resolve, reject) => {
    child.once('message', (report: LaunchReport<Announcement>) => {
      if ('ready' in report) resolve(report.ready)
      else reject(new Failure(report.failed))
    })
    child.once('close', () =>
      reject(new Failure(`Wireroom ended before it was ready, and ${logPath} says why.`)),
    )
  })
}

/** The link and the token go to the command that is waiting, so that they never reach the log. */
export async function reportToParent(report: LaunchReport<Announcement>): Promise<void> {
  if (isDetached) await new Promise((sent) => process.send?.(report, sent))
}
