import type { RunnerState } from '@wireroom/protocol'
import { CloudCheck, CloudOff, CloudUpload, Unplug } from 'lucide-react'
import { workspaceApi } from '../account/request.ts'
import { useResource } from '../account/use-resource.ts'
import { Button, Notice, Tooltip } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { useRunnerOnline } from '../live/hooks.ts'
import { settingsPage } from '../settings/state.ts'
import { useCell } from '../state/use-cell.ts'
import frameStyles from './frame.module.css'
import styles from './top-bar.module.css'

const saveTexts = {
  connecting: { icon: CloudUpload, label: 'Connecting', detail: 'This is the copy kept in your browser.' },
  saving: { icon: CloudUpload, label: 'Saving', detail: 'Your latest edits are on their way.' },
  saved: { icon: CloudCheck, label: 'Saved', detail: "All your edits are on the server's disk." },
  offline: { icon: CloudOff, label: 'Offline', detail: 'Trying to reconnect.' },
}

export function SaveIndicator() {
  const state = useCell(useWorkspace().replica.saves.state)
  const { icon: Icon, label, detail } = saveTexts[state]
  return (
    <Tooltip content={detail}>
      <span className={styles.save} data-save-state={state}>
        <Icon size={14} />
        <span className={styles.wide}>{label}</span>
      </span>
    </Tooltip>
  )
}

/** Says what does not work just now, and what still does. */
export function ConnectionBanner() {
  const { replica, canEdit } = useWorkspace()
  const offline = useCell(replica.saves.state) === 'offline'
  const runnerAway = useRunnerOnline() === false
  if (offline) {
    return (
      <Notice icon={CloudOff} className={frameStyles.banner}>
        <strong>You are offline.</strong>{' '}
        {canEdit
          ? 'Keep working: your edits stay in this browser, and merge when the connection returns.'
          : 'The Canvas catches up when the connection returns.'}
      </Notice>
    )
  }
  return runnerAway && <RunnerAway />
}

function RunnerAway() {
  const { id, me } = useWorkspace()
  const { value, refusal } = useResource<{ runners: RunnerState[] }>(`${workspaceApi(id)}/runners`)
  const isOwner = me.role === 'owner'
  if (!value && !refusal) return null
  if (value?.runners.every(({ lastSeenAt }) => !lastSeenAt)) {
    const action = isOwner && (
      <Button size="sm" onClick={() => settingsPage.set('Runners')}>
        Connect a runner
      </Button>
    )
    return (
      <Notice icon={Unplug} className={frameStyles.banner} action={action}>
        <strong>This Workspace has no runner yet.</strong> Notes and wires work; agents, Terminals and files
        need one.{!isOwner && ' Ask an owner to connect it.'}
      </Notice>
    )
  }
  return (
    <Notice tone="failed" icon={Unplug} className={frameStyles.banner}>
      <strong>The runner is away.</strong> Notes and wires still work; agents, Terminals and files need it. If
      it does not come back, start Wireroom again on the project's machine.
    </Notice>
  )
}
