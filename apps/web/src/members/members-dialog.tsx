import type { Member } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { UserMinus } from 'lucide-react'
import { useCallback, useEffect, useState } from 'react'
import { request, workspaceApi } from '../account/request.ts'
import {
  Avatar,
  Button,
  Dialog,
  IconButton,
  Notice,
  Select,
  Spinner,
  toastRefusal,
} from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import styles from './members.module.css'
import { roleOptions } from './roles.ts'

export function MembersDialog({ onClose }: { onClose(): void }) {
  const { id, me } = useWorkspace()
  const route = `${workspaceApi(id)}/members`
  const [list, setList] = useState<{ members: Member[] } | Refusal>()
  const [removing, setRemoving] = useState<string>()
  const load = useCallback(() => request<{ members: Member[] }>('GET', route).then(setList), [route])
  useEffect(() => void load(), [load])
  const change = (method: string, member: Member, body?: object) =>
    request(method, `${route}/${member.id}`, body).then(toastRefusal).then(load)

  return (
    <Dialog
      title="Members"
      description="Editors and owners have a shell on the runner's machine."
      onClose={onClose}
    >
      {!list && <Spinner />}
      {isRefusal(list) && <Notice tone="failed">{list.message}</Notice>}
      {list && !isRefusal(list) && (
        <ul className={styles.members}>
          {list.members.map((member) => (
            <li key={member.id} aria-label={member.name}>
              <Avatar name={member.name} color={member.color} />
              <span className={styles.name}>
                {member.name} {member.id === me.id && <small>you</small>}
              </span>
              {removing === member.id ? (
                <>
                  <Button onClick={() => setRemoving(undefined)}>Keep</Button>
                  <Button variant="danger" autoFocus onClick={() => change('DELETE', member)}>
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
                    onChange={(role) => change('PATCH', member, { role })}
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
