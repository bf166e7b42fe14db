import { randomId } from '@wireroom/graph'
import type { InvitePreview, PendingInvite, SignedIn } from '@wireroom/protocol'
import { hasRole, type Refusal, type Role, refuse } from '@wireroom/rules'
import { instant, type Sql } from '../store/database.ts'
import { putMember, roleOf } from './members.ts'
import { addPerson, renamePerson } from './people.ts'
import { hashOf, newSecret } from './secrets.ts'
import { issueToken } from './tokens.ts'

const spent = 'This invitation is used or expired. Ask for a new one.'

export async function createInvite(
  sql: Sql,
  invite: { workspace: string; role: Role; invitedBy: string; expiresAt: string },
): Promise<{ id: string; code: string }> {
  const [id, { secret, hash }] = [randomId(), newSecret('invite')]
  await sql`delete from invites where expires_at <= ${instant()}`
  await sql`
    insert into invites (id, hash, workspace, role, invited_by, expires_at)
    values (${id}, ${hash}, ${invite.workspace}, ${invite.role}, ${invite.invitedBy}, ${invite.expiresAt})`
  return { id, code: secret }
}

export function invitesOf(sql: Sql, workspace: string): Promise<PendingInvite[]> {
  return sql`
    select invites.id, role, name as "invitedBy", expires_at as "expiresAt"
    from invites join people on people.id = invited_by
    where workspace = ${workspace} and expires_at > ${instant()} order by expires_at, invites.id`
}

export async function revokeInvite(
  sql: Sql,
  workspace: string,
  id: string,
): Promise<{ role: Role } | Refusal> {
  const [revoked] = await sql<{ role: Role }>`
    delete from invites where workspace = ${workspace} and id = ${id} returning role`
  return revoked ?? refuse('not_found', 'That invitation was already used or revoked.')
}

export async function previewInvite(sql: Sql, code: string): Promise<InvitePreview | Refusal> {
  const [preview] = await sql<InvitePreview>`
    select workspaces.name as workspace, role, people.name as "invitedBy"
    from invites join workspaces on workspaces.id = workspace join people on people.id = invited_by
    where hash = ${hashOf(code)} and expires_at > ${instant()}`
  return preview ?? refuse('not_found', spent)
}

/**
 * Call inside a transaction. A browser has one cookie, so one that is signed in as `known` joins as that
 * person. If they already hold the role, the invitation is left for whoever it was meant for.
 */
export async function acceptInvite(
  sql: Sql,
  { code, name }: { code: string; name: string },
  known: string | undefined,
): Promise<(SignedIn & { joined?: { person: string; role: Role } }) | Refusal> {
  const [invite] = await sql<{ id: string; workspace: string; role: Role }>`
    select id, workspace, role from invites where hash = ${hashOf(code)} and expires_at > ${instant()}`
  if (!invite) return refuse('unauthenticated', spent)

  const { workspace, role } = invite
  const person = known ?? randomId()
  const held = await roleOf(sql, workspace, person)
  const gains = !held || !hasRole(held, role)
  if (gains) {
    const [claimed] = await sql<object>`delete from invites where id = ${invite.id} returning id`
    if (!claimed) return refuse('unauthenticated', spent)
    await (known ? renamePerson : addPerson)(sql, person, name)
    await putMember(sql, workspace, person, role)
  }
  const { token } = await issueToken(sql, person, 'Invitation')
  return { token, workspace, ...(gains && { joined: { person, role } }) }
}
