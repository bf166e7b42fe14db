import type { NodeId } from '@wireroom/graph'
import { restartSession, startSession, takeKeyboard } from '@wireroom/protocol'
import {
  CircleAlert,
  CircleStop,
  Keyboard,
  Lock,
  type LucideIcon,
  Play,
  RotateCw,
  Unplug,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { useRunnerOnline } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, isolated, Spinner } from '../../ui/controls/index.ts'
import styles from './terminal.module.css'
import { useExposure } from './use-exposure.ts'
import { useSession } from './use-session.ts'

/** What stands between the person and typing, if anything does, with the button that clears it. */
export function SessionBar({
  node,
  active,
  onReady,
}: {
  node: NodeId
  active: boolean
  onReady(): void
}): ReactNode {
  const { me } = useWorkspace()
  const { session, restartPending, canEdit, busy, control } = useSession(node)
  const exposure = useExposure(node)
  const online = useRunnerOnline()
  const action = (method: typeof startSession, label: string, icon?: LucideIcon) =>
    canEdit && (
      <Button size="sm" icon={icon} busy={busy} onClick={() => control(method).then(onReady)}>
        {label}
      </Button>
    )

  if (online === false) return <Bar icon={Unplug}>The runner is away. This goes on when it is back.</Bar>
  if (!session) return <Bar>Connecting…</Bar>
  const { phase, detail, keyboard } = session
  if (phase === 'starting') return <Bar>Starting…</Bar>
  if (phase !== 'running') {
    const failed = phase === 'failed'
    return (
      <Bar
        icon={failed ? CircleAlert : CircleStop}
        failed={failed}
        action={action(startSession, 'Start', Play)}
      >
        {detail ?? 'Stopped.'}
      </Bar>
    )
  }
  // Only once they have clicked in to type, since the bar takes room from the screen.
  if (exposure && active) {
    return <Bar icon={Lock}>This {exposure}. To type here, ask an owner for machine access.</Bar>
  }
  if (keyboard && keyboard.id !== me.id) {
    return (
      <Bar icon={Keyboard} action={!exposure && action(takeKeyboard, 'Take over')}>
        {keyboard.name} has the keyboard
      </Bar>
    )
  }
  if (!restartPending) return null
  return (
    <Bar icon={RotateCw} action={action(restartSession, 'Restart')}>
      Restart pending: {restartPending}
    </Bar>
  )
}

interface BarProps {
  /** Without one, a spinner. */
  icon?: LucideIcon
  failed?: boolean
  action?: ReactNode
  children: ReactNode
}

function Bar({ icon: Icon, failed, action, children }: BarProps): ReactNode {
  return (
    <div className={styles.bar} role={failed ? 'alert' : 'status'} {...isolated}>
      {Icon ? <Icon size={14} /> : <Spinner />}
      <span>{children}</span>
      {action}
    </div>
  )
}
