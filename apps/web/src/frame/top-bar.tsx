import { ChevronDown, Eye, Search } from 'lucide-react'
import { account } from '../account/account.ts'
import { workspacePage } from '../account/request.ts'
import { Logo } from '../account/screen.tsx'
import { Badge, Button, Kbd, Menu, MenuItem, MenuLabel } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { InviteButton } from '../members/invite.tsx'
import { PanelButtons } from '../panels/side-panel.tsx'
import { PauseButton } from '../pause/pause.tsx'
import { useCell } from '../state/use-cell.ts'
import { SaveIndicator } from './connection.tsx'
import { Faces } from './faces.tsx'
import { useFrame } from './frame-context.ts'
import { PersonMenu } from './person-menu.tsx'
import styles from './top-bar.module.css'

export function TopBar() {
  const { me, canEdit } = useWorkspace()
  const { openPalette } = useFrame()
  return (
    <header className={styles.bar}>
      <div className={styles.start}>
        <WorkspaceMenu />
        <SaveIndicator />
        {!canEdit && (
          <Badge title="View only">
            <Eye size={12} />
            <span className={styles.wide}>View only</span>
          </Badge>
        )}
      </div>
      <button
        type="button"
        className={styles.search}
        aria-label={canEdit ? 'Add or find' : 'Find'}
        onClick={openPalette}
      >
        <Search size={14} />
        <span>{canEdit ? 'Add or find anything' : 'Find anything'}</span>
        <Kbd>Ctrl+K</Kbd>
      </button>
      <div className={styles.end}>
        <Faces />
        {me.role === 'owner' && <InviteButton labelClassName={styles.wide} />}
        {canEdit && <PauseButton />}
        <span className={styles.divider} />
        <PanelButtons />
        <PersonMenu />
      </div>
    </header>
  )
}

function WorkspaceMenu() {
  const current = useWorkspace()
  const me = useCell(account)
  const trigger = (
    <Button variant="ghost" className={styles.workspace}>
      <Logo size={18} />
      <span className={styles.name}>{current.name}</span>
      <ChevronDown size={13} />
    </Button>
  )
  return (
    <Menu trigger={trigger}>
      <MenuLabel>Workspaces</MenuLabel>
      {typeof me === 'object' &&
        me.workspaces.map(({ id, name }) => (
          <MenuItem
            key={id}
            checked={id === current.id}
            onSelect={() => id !== current.id && location.assign(workspacePage(id))}
          >
            {name}
          </MenuItem>
        ))}
    </Menu>
  )
}
