import type { NodeId } from '@wireroom/graph'
import { type Container, dockerControl, dockerExec, followLogs } from '@wireroom/protocol'
import { hasMachineAccess } from '@wireroom/rules'
import { CircleStop, Play, RotateCw, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Badge, Button, Dialog, Form, FormActions, IconButton, Input } from '../../ui/controls/index.ts'
import { Feed } from '../../widgets/card/feed.tsx'
import panes from '../../widgets/card/panes.module.css'
import styles from './docker.module.css'
import { useOperation } from './use-operation.ts'

const charactersShown = 60_000

export function ContainerPane({
  node,
  container: { name, image, state, ports },
}: {
  node: NodeId
  container: Container
}): ReactNode {
  const canOperate = hasMachineAccess(useWorkspace().me)
  const operate = useOperation(node)
  const [log, setLog] = useState({ text: '', flooding: false })
  const down = useStream(followLogs, { node, container: name }, ({ text, fresh, flooding }) =>
    setLog((before) => ({ text: ((fresh ? '' : before.text) + text).slice(-charactersShown), flooding })),
  )
  const [command, setCommand] = useState('')
  const [removing, setRemoving] = useState(false)
  const isRunning = state === 'running'
  const isStopped = ['created', 'exited', 'stopped', 'dead'].includes(state)
  const control = (action: 'start' | 'stop' | 'restart' | 'remove') =>
    operate(dockerControl, { container: name, action })

  function run() {
    void operate(dockerExec, { container: name, command })
    setCommand('')
  }

  return (
    <div className={`${panes.pane} ${styles.container}`}>
      <div className={panes.bar}>
        <strong className={styles.inset}>{name}</strong>
        <span className={`${panes.fill} ${panes.faint}`}>{[image, ...ports].join(' · ')}</span>
        {log.flooding && <Badge tone="busy">Skipping lines</Badge>}
        {canOperate && isStopped && (
          <>
            <IconButton size="sm" icon={Play} label="Start" onClick={() => control('start')} />
            <IconButton size="sm" icon={Trash2} label="Remove" onClick={() => setRemoving(true)} />
          </>
        )}
        {canOperate && !isStopped && (
          <>
            <IconButton size="sm" icon={CircleStop} label="Stop" onClick={() => control('stop')} />
            <IconButton size="sm" icon={RotateCw} label="Restart" onClick={() => control('restart')} />
          </>
        )}
      </div>
      <Feed label="Log">
        {log.text || <span className={panes.faint}>{down?.message ?? 'Its log is empty.'}</span>}
      </Feed>
      {canOperate && isRunning && (
        <Form className={styles.prompt} onSubmit={run}>
          <Input
            mono
            required
            aria-label="Command"
            placeholder={`Run a command in ${name}`}
            value={command}
            onChange={({ target }) => setCommand(target.value)}
          />
        </Form>
      )}
      {removing && (
        <Dialog
          title={`Remove ${name}?`}
          description="Its files and its log are lost. Its volumes stay."
          onClose={() => setRemoving(false)}
        >
          <FormActions>
            <Button onClick={() => setRemoving(false)}>Cancel</Button>
            <Button variant="danger" onClick={() => control('remove').then(() => setRemoving(false))}>
              Remove
            </Button>
          </FormActions>
        </Dialog>
      )}
    </div>
  )
}
