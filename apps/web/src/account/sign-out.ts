import { isRefusal, type Refusal } from '@wireroom/rules'
import { clearDocument } from 'y-indexeddb'
import { databaseOf, isCurrent, keptCopies, predatesRestore } from '../document/copies.ts'
import { account } from './account.ts'
import { request } from './request.ts'

/** Revokes this browser's token, and leaves no Canvas behind in it for its next user. */
export async function signOut(): Promise<Refusal | undefined> {
  const me = account.get()
  const memberships = typeof me === 'object' ? me.workspaces : []
  const answer = await request('POST', '/api/signout')
  if (isRefusal(answer)) return answer
  // Also of Workspaces that the person is no longer in. One that may predate a restore stays until it is offered.
  await Promise.allSettled(
    (await keptCopies()).map(async (copy) => {
      if (isCurrent(copy, memberships) || (await predatesRestore(copy)) === false)
        await clearDocument(databaseOf(copy))
    }),
  )
  location.replace('/')
}
