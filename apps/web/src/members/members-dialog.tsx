import { UserMinus } from 'lucide-react'
import { useState } from 'react'
import { Avatar, Button, Dialog, IconButton, Notice, Select, Spinner } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import styles from './members.module.css'
import { roleOptions } from './roles.ts'
import { useMembers } from './use-members.ts'

export function MembersDialog({ onClose }: { onClose(): void }) {
  const { me } = useWorkspace()
  const { members, refusal, setRole, remove } = useMembers()
  const [removing, setRemoving] = useState<string>()
  return (
    <Dialog
      title="Members"
      description="Editors and owners have a shell on the runner's machine."
      onClose={onClose}
    >
      {!members && !refusal && <Spinner />}
      {refusal && <Notice tone="failed">{refusal.message}</Notice>}
      {members && (
        <ul className={styles.members}>
          {members.map((member) => (
            <li key={member.id} aria-label={member.name}>
              <Avatar name={member.name} color={member.color} />
              <span className={styles.name}>
                {member.name} {member.id === me.id && <small>you</small>}
              </span>
              {removing === member.id ? (
                <>
                  <Button onClick={() => setRemoving(undefined)}>Keep</Button>
                  <Button variant="danger" autoFocus onClick={() => remove(member.id)}>
                    Remove now
                  </Button>
                </>
              ) : (
                <>
                  <Select
                    aria-label="Role"
                    value={member.role}
                    options={roleOptions}
                    disabled={member.id === me.id}
                    onChange={(role) => setRole(member.id, role)}
                  />
                  <IconButton
                    icon={UserMinus}
                    label="Remove"
                    disabled={member.id === me.id}
                    onClick={() => setRemoving(member.id)}
                  />
                </>
              )}
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  )
}
