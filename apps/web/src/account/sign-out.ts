import { isRefusal, type Refusal } from '@wireroom/rules'
import { clearDocument } from 'y-indexeddb'
import { databaseOf } from '../document/copies.ts'
import { account } from './account.ts'
import { request } from './request.ts'

/** Revokes this browser's token, and leaves no Canvas behind in it for its next user. */
export async function signOut(): Promise<Refusal | undefined> {
  const me = account.get()
  const answer = await request('POST', '/api/signout')
  if (isRefusal(answer)) return answer
  const workspaces = typeof me === 'object' ? me.workspaces : []
  await Promise.allSettled(
    workspaces.map(({ id, epoch }) => clearDocument(databaseOf({ workspace: id, epoch }))),
  )
  location.replace('/')
}
