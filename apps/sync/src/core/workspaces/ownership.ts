// Who may make and delete a Workspace.
import type { Me } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import type { Sql } from '../../platform/store/database.ts'
import { forgetIfInNone, membersOf, putMember, workspacesOf } from '../identity/members.ts'
import { ownerRights } from '../identity/rights.ts'
import { runnersOf } from '../identity/runners.ts'
import { createWorkspace, readWorkspace } from './workspaces.ts'

export const mostOwned = 1000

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
  await putMember(sql, id, person, ownerRights)
  return { id, name, ...ownerRights, epoch: (await readWorkspace(sql, id)).epoch }
}

/** Call inside a transaction. Resolves to the ids of the people and runners that were in it. */
export async function deleteWorkspace(sql: Sql, by: string, workspace: string): Promise<string[] | Refusal> {
  if (!(await workspacesOf(sql, by)).some(({ id, role }) => id !== workspace && role === 'owner')) {
    return refuse('conflict', 'You could not make another Workspace without this one. Make another first.')
  }
  const [members, runners] = [await membersOf(sql, workspace), await runnersOf(sql, workspace)]
  await sql`delete from workspaces where id = ${workspace}`
  for (const { id } of members) await forgetIfInNone(sql, id)
  return [...members, ...runners].map(({ id }) => id)
}
