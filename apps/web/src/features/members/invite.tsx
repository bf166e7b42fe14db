import type { Invite, NetworkState, PendingInvite } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Plus, UserPlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { request, workspaceApi } from '../../data/api/request.ts'
import { useResource } from '../../data/api/use-resource.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import {
  Button,
  CopyButton,
  Field,
  Form,
  Input,
  Notice,
  Popover,
  Select,
  toastRefusal,
} from '../../ui/controls/index.ts'
import { Fingerprint } from './fingerprint.tsx'
import { isLocalLink } from './links.ts'
import styles from './members.module.css'
import { NetworkAccess } from './network-access.tsx'
import { type LevelName, levelOptions, levels } from './roles.ts'

interface InviteProps {
  labelClassName?: string
  align?: 'start' | 'end'
  onCreated?(): void
}

export function InviteButton({ labelClassName, align = 'end', onCreated }: InviteProps): ReactNode {
  const trigger = (
    <Button size="sm" icon={UserPlus}>
      <span className={labelClassName}>Invite</span>
    </Button>
  )
  return (
    <Popover label="Invite someone" trigger={trigger} align={align} width={340}>
      <InviteForm onCreated={onCreated} />
    </Popover>
  )
}

function InviteForm({ onCreated }: InviteProps): ReactNode {
  const { id } = useWorkspace()
  const [level, setLevel] = useState<LevelName>('editor')
  // By level, so that a link is never shown beside rights that it does not give.
  const [made, setMade] = useState<Partial<Record<LevelName, Invite>>>({})
  const { rights, summary } = levels[level]
  const network = useResource<NetworkState>(`${workspaceApi(id)}/network`)
  const pending = useResource<{ invites: PendingInvite[] }>(`${workspaceApi(id)}/invites`)
  const invite = made[level]
  const isSpent = invite && !pending.refusal && pending.value?.invites.every(({ id }) => id !== invite.id)
  // A link that was already made follows the server when it is opened to a network.
  const link = isSpent
    ? undefined
    : invite?.url.replace(/^https?:\/\/[^/]+/, (origin) => network.value?.url ?? origin)

  async function create() {
    const fresh = toastRefusal(await request<Invite>('POST', `${workspaceApi(id)}/invites`, rights))
    // Or the list from before would make the new link look spent.
    await pending.reload()
    if (!isRefusal(fresh)) setMade((others) => ({ ...others, [level]: fresh }))
    onCreated?.()
  }

  return (
    <Form onSubmit={create}>
      <Field label="Invite as" hint={summary}>
        <Select value={level} options={levelOptions} onChange={setLevel} />
      </Field>
      {rights.machineAccess && (
        <Notice tone="attention">
          This gives them a shell on the runner's machine, with your files and logins. Invite only people whom
          you trust with that.
        </Notice>
      )}
      {isSpent && <Notice>That link has been used or revoked. Each person needs one of their own.</Notice>}
      {link ? (
        <Field label="Invitation link" hint={hintFor(link, network.value?.canShare)}>
          <div className={styles.link}>
            <Input mono readOnly value={link} onFocus={({ target }) => target.select()} />
            <CopyButton key={invite?.id} autoFocus variant="primary" text={link} />
          </div>
        </Field>
      ) : (
        <Button type="submit" variant="primary">
          Create link
        </Button>
      )}
      {link && (
        <Button icon={Plus} onClick={create}>
          Another link
        </Button>
      )}
      {link && network.value && <Fingerprint {...network.value} />}
      <NetworkAccess network={network} />
    </Form>
  )
}

function hintFor(link: string, canShare = false): string {
  return isLocalLink(link) && !canShare
    ? 'It works once, and only on this machine. To let others in, start Wireroom with --host or --public-url.'
    : 'It works once, for whoever opens it first.'
}
