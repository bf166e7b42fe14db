import '@xterm/xterm/css/xterm.css'
import './symbols.css'
import { Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useExposure } from '../access/use-exposure.ts'
import { IconButton } from '../controls/index.ts'
import type { BodyProps } from '../kinds/kind-view.ts'
import { useTheme } from '../state/theme.ts'
import { onApple } from './keys.ts'
import { SearchBar } from './search-bar.tsx'
import { SessionBar } from './session-bar.tsx'
import styles from './terminal.module.css'
import { TouchKeys, withCtrl } from './touch-keys.tsx'
import { useDisplay } from './use-display.ts'
import { useSession } from './use-session.ts'
import { useTyping } from './use-typing.ts'

/** The live screen of a Terminal or a Coding Agent. It fills its parent. Import it from lazy code only. */
export function TerminalView({ node, active }: BodyProps): ReactNode {
  const { session, canEdit } = useSession(node.id)
  const canType = useExposure(node.id) === undefined && canEdit
  const [searching, setSearching] = useState(false)
  const pageTheme = useTheme()
  // Viewers share one program, which is told of a dark screen, and the agent CLIs paint whole rows to match it.
  const theme = node.kind === 'agent' ? 'dark' : pageTheme
  const { room, root, display, painted } = useDisplay(node.id, theme, searching)
  const running = session?.phase === 'running'
  const terminal = display?.terminal
  const [ctrl, setCtrl] = useState(false)
  if (ctrl && !active) setCtrl(false)
  const modify = (data: string) => {
    setCtrl(false)
    return ctrl ? withCtrl(data) : data
  }
  useTyping(node, {
    terminal,
    active,
    enabled: running && canType,
    onSearch: () => setSearching(true),
    modify,
  })

  return (
    <div className={styles.view} data-theme={theme} data-running={running} data-painted={painted}>
      <div ref={room} className={styles.room}>
        <div ref={root} className={styles.grid} />
      </div>
      {active && terminal && running && canType && (
        <TouchKeys terminal={terminal} ctrl={ctrl} onCtrl={setCtrl} />
      )}
      <div className={styles.corner}>
        {active && display && searching && (
          <SearchBar display={display} theme={theme} onClose={() => setSearching(false)} />
        )}
        <SessionBar node={node.id} active={active} onReady={() => active && terminal?.focus()} />
      </div>
      {active && !searching && (
        <IconButton
          className={styles.find}
          size="sm"
          icon={Search}
          label="Find"
          shortcut={onApple() ? 'Ctrl+F' : 'Ctrl+Shift+F'}
          onClick={() => setSearching(true)}
        />
      )}
    </div>
  )
}
