import type { CanvasNode } from '@wireroom/graph'
import { type ReactNode, Suspense } from 'react'
import { Contained, EmptyState } from '../../controls/index.ts'
import type { KindView } from '../../kinds/kind-view.ts'
import { fullScreenNode } from '../../navigation/state.ts'
import { useSelection } from '../../state/use-cell.ts'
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
