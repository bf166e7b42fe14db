import { isRefusal } from '@wireroom/rules'
import { Bell, Moon, Pencil, Sun, Users } from 'lucide-react'
import { useState } from 'react'
import { refreshAccount } from '../account/account.ts'
import { request } from '../account/request.ts'
import {
  Avatar,
  Button,
  Dialog,
  Field,
  Form,
  FormActions,
  Input,
  Menu,
  MenuItem,
  MenuLabel,
} from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { MembersDialog } from '../members/members-dialog.tsx'
import { roleTexts } from '../members/roles.ts'
import { AlertsDialog } from '../panels/inbox/alerts-dialog.tsx'
import { toggleTheme, useTheme } from '../state/theme.ts'
import styles from './top-bar.module.css'

export function PersonMenu() {
  const { me } = useWorkspace()
  const dark = useTheme() === 'dark'
  const [dialog, setDialog] = useState<'name' | 'alerts' | 'members'>()
  const close = () => setDialog(undefined)
  const trigger = (
    <Button variant="ghost" aria-label="Your account" className={styles.person}>
      <Avatar name={me.name} color={me.color} />
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger} align="end">
        <MenuLabel>
          {me.name}, {roleTexts[me.role].noun}
        </MenuLabel>
        <MenuItem icon={Pencil} onSelect={() => setDialog('name')}>
          Change your name
        </MenuItem>
        <MenuItem icon={dark ? Sun : Moon} onSelect={toggleTheme}>
          {dark ? 'Light theme' : 'Dark theme'}
        </MenuItem>
        <MenuItem icon={Bell} onSelect={() => setDialog('alerts')}>
          Inbox alerts
        </MenuItem>
        {me.role === 'owner' && (
          <MenuItem icon={Users} onSelect={() => setDialog('members')}>
            Members
          </MenuItem>
        )}
      </Menu>
      {dialog === 'name' && <NameDialog onClose={close} />}
      {dialog === 'alerts' && <AlertsDialog onClose={close} />}
      {dialog === 'members' && <MembersDialog onClose={close} />}
    </>
  )
}

function NameDialog({ onClose }: { onClose(): void }) {
  const [name, setName] = useState(useWorkspace().me.name)
  const [error, setError] = useState<string>()

  async function save() {
    const answer = await request('PATCH', '/api/me', { name })
    if (isRefusal(answer)) return setError(answer.message)
    await refreshAccount()
    onClose()
  }

  return (
    <Dialog title="Change your name" width={380} onClose={onClose}>
      <Form onSubmit={save}>
        <Field label="Your name" hint="Others see it on your cursor and in the activity log." error={error}>
          <Input value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
        <FormActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!name.trim()}>
            Save
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  )
}
