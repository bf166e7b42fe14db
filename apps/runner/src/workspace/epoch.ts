// What a runner does when its Workspace, or its own data, has come out of a backup. Its store may then be older
// or newer than the Canvas, so nothing in it that would act, or grant access, is believed.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { rootsOf } from '@wireroom/graph'
import { runnerFiles } from '@wireroom/protocol'
import { Ledger } from '../messages/ledger.ts'
import type { Workspace } from './workspace.ts'

const forgotten = [
  'agent_tokens',
  // Updates of a document that is gone, files staged in a project that may have moved, and answers about both.
  'batch_journal',
  'batch_receipts',
  'reverts',
  // Compared with the project as it is now, these would blame an agent for the time in between.
  'baselines',
  // These may have been answered since.
  'questions',
]

/** Call it before any feature starts. What it returns is called once the store's changes are on disk. */
export function enterEpoch(workspace: Workspace, epoch: string): () => void {
  const { store, replica, data } = workspace
  const mark = join(data, runnerFiles.restoredMark)
  const last = store.fact('epoch')
  const changed = last === undefined ? rootsOf(replica.doc).meta.has('restoredAt') : last !== epoch
  if (changed || existsSync(mark)) startOver(workspace)
  store.setFact('epoch', epoch)
  return () => rmSync(mark, { force: true })
}

/** Attempts that had not ended are left to Schedules, which ends them as interrupted at every start. */
function startOver({ store, pause, activity }: Workspace): void {
  const exists = store.db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?')
  for (const table of forgotten) if (exists.get(table)) store.db.exec(`DELETE FROM ${table}`)

  const ledger = new Ledger(store)
  for (const letter of ledger.recipientsWaiting().flatMap((agent) => [...ledger.waitingFor(agent)])) {
    const reason = 'It was interrupted by a restore from a backup.'
    // After the backup was made, it may well have gone out.
    ledger.update(letter, { state: 'failed', reason, possiblyDelivered: true, typing: undefined })
  }

  pause.impose('A restore')
  const summary = 'paused all agents and revoked their tokens, after a restore from a backup'
  activity.record({ type: 'system' }, { action: 'restore', summary })
}
