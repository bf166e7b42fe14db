import { type Paused, pauseAgents, resumeAgents } from '@wireroom/protocol'
import { Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePaused, useRunnerOnline } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, IconButton, Notice, toastRefusal } from '../../ui/controls/index.ts'
import { NodeLink } from '../node-link/node-link.tsx'
import frameStyles from './frame.module.css'
import styles from './pause.module.css'

function usePause(): { paused: Paused | null; pause(): Promise<unknown>; resume(): Promise<unknown> } {
  const { live } = useWorkspace()
  const paused = usePaused()
  return {
    paused,
    pause: () => live.call(pauseAgents, {}).then(toastRefusal),
    resume: () => live.call(resumeAgents, {}).then(toastRefusal),
  }
}

/** It only pauses, so that two people who press it at once do not undo each other. */
export function PauseButton(): ReactNode {
  const { paused, pause } = usePause()
  const online = useRunnerOnline()
  return <IconButton icon={Pause} label="Pause all agents" disabled={!online || !!paused} onClick={pause} />
}

export function PauseBanner(): ReactNode {
  const { canEdit } = useWorkspace()
  const { paused, resume } = usePause()
  if (!paused) return null
  const action = canEdit && (
    <Button size="sm" icon={Play} onClick={resume}>
      Resume
    </Button>
  )
  return (
    <Notice tone="attention" icon={Pause} className={frameStyles.banner} action={action}>
      <strong>{paused.by.name} paused all agents.</strong> They can only read. Messages and Schedules wait.
      {paused.unstopped.length > 0 && (
        <p className={styles.unstopped}>
          Wireroom could not see these stop, so check their terminals:
          {paused.unstopped.map((id) => (
            <NodeLink key={id} id={id} />
          ))}
        </p>
      )}
    </Notice>
  )
}
