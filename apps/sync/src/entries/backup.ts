// One backup or restore, as a process. The job comes as a message, since an argument would show a password to `ps`.

import { once } from 'node:events'
import type { BackupJob, BackupSummary, LaunchReport, RestoreJob } from '@wireroom/protocol'
import { runnerFiles } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { backUp } from '../core/backup/backup.ts'
import { restore } from '../core/backup/restore.ts'
import { causeOf } from '../platform/logging/log.ts'
import { damageIn } from '../platform/store/damage.ts'

process.umask(0o077)
// Unlike being killed, exiting removes the scratch folders.
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => process.exit(1))

/** A backup of damage could replace one that is sound. */
async function backUpIfSound(job: BackupJob): Promise<BackupSummary | Refusal> {
  const damage = await damageIn(job, [runnerFiles.store])
  if (isRefusal(damage)) return damage
  return damage.length > 0 ? refuse('conflict', `${damage.join(' ')} No backup was written.`) : backUp(job)
}

const [job] = (await once(process, 'message')) as [BackupJob | RestoreJob]
const outcome = await (job.type === 'backup' ? backUpIfSound(job) : restore(job)).catch((error) =>
  refuse('unavailable', `The ${job.type} failed (${causeOf(error)}).`),
)
const report: LaunchReport<BackupSummary> = isRefusal(outcome)
  ? { failed: outcome.message }
  : { ready: outcome }
process.send?.(report, () => process.exit())
