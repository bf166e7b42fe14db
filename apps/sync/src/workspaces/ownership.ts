// Who may make a Workspace.
import type { Me } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import { putMember, workspacesOf } from '../identity/members.ts'
import type { Sql } from '../store/database.ts'
import { createWorkspace, readWorkspace } from './workspaces.ts'

const mostOwned = 1000

/**
 * Call inside a transaction. An owner can invite people and make the server post to a webhook, so a guest
 * must not be able to become one by making a Workspace.
 */
export async function foundWorkspace(
  sql: Sql,
  person: string,
  name: string,
): Promise<Me['workspaces'][number] | Refusal> {
  const owned = (await workspacesOf(sql, person)).filter(({ role }) => role === 'owner').length
  if (owned === 0) return refuse('forbidden', 'Only someone who owns a Workspace here can make another.')
  if (owned >= mostOwned) {
    return refuse('too_large', `A person owns ${mostOwned} Workspaces at most. Delete one first.`)
  }
  const id = await createWorkspace(sql, name, null)
  await putMember(sql, id, person, 'owner')
  return { id, name, role: 'owner', epoch: (await readWorkspace(sql, id)).epoch }
}
