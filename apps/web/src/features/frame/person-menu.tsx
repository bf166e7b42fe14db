import { Bell, Moon, Settings, Sun, Users } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Avatar, Button, Menu, MenuItem, MenuLabel } from '../../ui/controls/index.ts'
import { toggleTheme, useTheme } from '../../ui/state/theme.ts'
import { AlertsDialog } from '../inbox/alerts-dialog.tsx'
import { levelOf, levels } from '../members/roles.ts'
import { settingsPage } from '../settings/state.ts'
import styles from './top-bar.module.css'

export function PersonMenu(): ReactNode {
  const { me } = useWorkspace()
  const dark = useTheme() === 'dark'
  const [alerts, setAlerts] = useState(false)
  const trigger = (
    <Button variant="ghost" aria-label="Your account" className={styles.person}>
      <Avatar name={me.name} color={me.color} />
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger} align="end">
        <MenuLabel>You are {levels[levelOf(me)].noun} here</MenuLabel>
        <MenuItem icon={Settings} onSelect={() => settingsPage.set('Account')}>
          Account settings
        </MenuItem>
        <MenuItem icon={dark ? Sun : Moon} onSelect={toggleTheme}>
          {dark ? 'Light theme' : 'Dark theme'}
        </MenuItem>
        <MenuItem icon={Bell} onSelect={() => setAlerts(true)}>
          Inbox alerts
        </MenuItem>
        <MenuItem icon={Users} onSelect={() => settingsPage.set('Members')}>
          Members
        </MenuItem>
      </Menu>
      {alerts && <AlertsDialog onClose={() => setAlerts(false)} />}
    </>
  )
}
