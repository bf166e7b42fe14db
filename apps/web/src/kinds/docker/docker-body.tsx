import { type EngineState, watchEngine } from '@wireroom/protocol'
import { hasMachineAccess } from '@wireroom/rules'
import { Plug, Unplug } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { EmptyState } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import panes from '../../widgets/card/panes.module.css'
import { ContainerPane } from './container-pane.tsx'
import styles from './docker.module.css'
import { EngineActions } from './engine-actions.tsx'
import { InventoryList } from './inventory-list.tsx'
import { JobFeed } from './job-feed.tsx'
import SocketForm from './socket-form.tsx'

export default function DockerBody({ node }: BodyProps<'docker'>): ReactNode {
  const canOperate = hasMachineAccess(useWorkspace().me)
  const [engine, setEngine] = useState<EngineState>()
  const down = useStream(watchEngine, { node: node.id }, setEngine)
  const [picked, setPicked] = useState<string>()

  const problem = down?.message ?? (engine?.state === 'failed' && `${engine.problem} Wireroom keeps trying.`)
  if (problem) {
    return (
      <EmptyState icon={Unplug} title="No engine to show">
        {problem}
      </EmptyState>
    )
  }
  if (engine?.state === 'unset') {
    const form = (
      <div className={styles.connect}>
        <SocketForm node={node} suggestion={engine.suggestion} />
      </div>
    )
    return (
      <EmptyState icon={Plug} title="Choose an engine" action={canOperate && form}>
        {!canOperate && 'Someone with machine access can choose its socket here.'}
      </EmptyState>
    )
  }
  if (engine?.state !== 'ready') return <EmptyState loading title="Connecting" />

  const container = engine.containers.find(({ name }) => name === picked)
  return (
    <>
      <div className={panes.bar}>
        <span className={`${panes.fill} ${panes.faint} ${styles.inset} ${styles.socket}`}>
          {node.config.socket}
        </span>
        {canOperate && <EngineActions node={node.id} images={engine.images} onCreated={setPicked} />}
      </div>
      <div className={`${panes.split} ${styles.split}`}>
        <InventoryList inventory={engine} picked={picked} onPick={setPicked} />
        <div className={panes.pane}>
          {container && <ContainerPane key={container.id} node={node.id} container={container} />}
          <JobFeed node={node.id} />
        </div>
      </div>
    </>
  )
}
