import type { CanvasNode } from '@wireroom/graph'
import { type ReactNode, Suspense } from 'react'
import { fullScreenNode } from '../../../data/frame/navigation-state.ts'
import { Contained, EmptyState } from '../../../ui/controls/index.ts'
import { useSelection } from '../../../ui/state/use-cell.ts'
import type { KindView } from '../../../widgets/card/kind-view.ts'
import styles from './card.module.css'
import { useBodyInput } from './use-body-input.ts'

export function CardBody({
  node,
  view,
  active,
}: {
  node: CanvasNode
  view: KindView
  active: boolean
}): ReactNode {
  const isElsewhere = useSelection(fullScreenNode, (id) => id === node.id)
  return (
    <div
      className={styles.body}
      data-card-body
      tabIndex={-1}
      {...useBodyInput(node.id, active, view.startsActive === true)}
    >
      <Contained>
        <Suspense fallback={<EmptyState loading title="Loading" />}>
          {!isElsewhere && <view.Body node={node} active={active} />}
        </Suspense>
      </Contained>
    </div>
  )
}
