import { isRefusal, type Refusal } from '@wireroom/rules'
import { clearDocument } from 'y-indexeddb'
import { databaseOf, keptCopies, predatesRestore } from '../document/copies.ts'
import { request } from './request.ts'

/** Revokes this browser's token, and leaves no Canvas behind in it for its next user. */
export async function signOut(): Promise<Refusal | undefined> {
  const answer = await request('POST', '/api/signout')
  if (isRefusal(answer)) return answer
  // Also of Workspaces that the person is no longer in. One from before a restore stays until it is offered.
  await Promise.allSettled(
    (await keptCopies()).map(
      async (copy) => (await predatesRestore(copy)) || clearDocument(databaseOf(copy)),
    ),
  )
  location.replace('/')
}
