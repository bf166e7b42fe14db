import type { PendingInvite } from '@wireroom/protocol'
import { Link } from 'lucide-react'
import type { ReactNode } from 'react'
import { workspaceApi } from '../account/request.ts'
import { useResource } from '../account/use-resource.ts'
import { Avatar, Badge, Select } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { InviteButton } from '../members/invite.tsx'
import { roleOptions, roleTexts } from '../members/roles.ts'
import { useMembers } from '../members/use-members.ts'
import { Row, Rows, Section } from './parts.tsx'
import styles from './settings.module.css'

export function MembersPage(): ReactNode {
  const { me } = useWorkspace()
  const members = useMembers()
  const isOwner = me.role === 'owner'
  return (
    <>
      <Section
        title="Members"
        about="Editors and owners have a shell on the runner's machine. Removing someone, or making them a viewer, stops the runners that they added."
        of={members}
      >
        <Rows>
          {members.value?.members.map(({ id, name, color, role }) => {
            const isManaged = isOwner && id !== me.id
            return (
              <Row
                key={id}
                name={name}
                lead={<Avatar name={name} color={color} />}
                tag={id === me.id && <Badge>You</Badge>}
                end={
                  isOwner || id === me.id
                    ? { verb: isManaged ? 'Remove' : 'Leave', run: () => members.change('DELETE', `/${id}`) }
                    : undefined
                }
              >
                {isManaged ? (
                  <Select
                    aria-label="Role"
                    value={role}
                    options={roleOptions}
                    onChange={(role) => members.change('PATCH', `/${id}`, { role })}
                  />
                ) : (
                  <span className={styles.fact}>{roleTexts[role].title}</span>
                )}
              </Row>
            )
          })}
        </Rows>
      </Section>
      {isOwner && <Invitations />}
    </>
  )
}

function Invitations(): ReactNode {
  const invites = useResource<{ invites: PendingInvite[] }>(`${workspaceApi(useWorkspace().id)}/invites`)
  return (
    <Section title="Pending invitations" about="Each link admits one person." of={invites}>
      <Rows none="No invitation is waiting to be used.">
        {invites.value?.invites.map(({ id, role, invitedBy, expiresAt }) => (
          <Row
            key={id}
            name={`${roleTexts[role].title} invitation`}
            lead={<Link size={15} />}
            detail={`From ${invitedBy} · expires ${new Date(expiresAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`}
            end={{ verb: 'Revoke', run: () => invites.change('DELETE', `/${id}`) }}
          />
        ))}
      </Rows>
      <div>
        <InviteButton align="start" onCreated={invites.reload} />
      </div>
    </Section>
  )
}
