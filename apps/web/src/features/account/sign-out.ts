import { isRefusal, type Refusal } from '@wireroom/rules'
import { clearDocument } from 'y-indexeddb'
import { account } from '../../data/api/account.ts'
import { request } from '../../data/api/request.ts'
import { type Copy, databaseOf, isCurrent, keptCopies, predatesRestore } from '../../data/workspace/copies.ts'
import { deleteFileDrafts, fileDrafts } from '../../data/workspace/files/file-drafts.ts'
import { clearDrafts } from '../../ui/state/drafts.ts'

/**
 * The copies that may hold work which a restore lost. A restored server has no trace of a Workspace that was made
 * after its backup, nor of one that was deleted since, so only the person can tell which a copy is of.
 */
export async function doubtfulCopies(): Promise<Copy[]> {
  const me = account.get()
  const memberships = typeof me === 'object' ? me.workspaces : []
  const others = (await keptCopies()).filter((copy) => !isCurrent(copy, memberships))
  const answers = await Promise.all(others.map(predatesRestore))
  return others.filter((_, index) => answers[index] !== false)
}

/** Revokes this browser's token, and leaves no draft or Canvas behind in it for its next user, but those to `keep`. */
export async function signOut(keep: Copy[]): Promise<Refusal | undefined> {
  const answer = await request('POST', '/api/signout')
  if (isRefusal(answer)) return answer
  clearDrafts()
  const spared = new Set(keep.map(databaseOf))
  const unwanted = (await keptCopies()).map(databaseOf).filter((name) => !spared.has(name))
  await Promise.allSettled(unwanted.map(clearDocument))
  await deleteFileDrafts(await fileDrafts())
  location.replace('/')
}
