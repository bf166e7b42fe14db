import { memo, type ReactNode } from 'react'
import { DefaultShapeIndicator, type TLShape, useValue } from 'tldraw'
import { useWorkspace } from '../../../data/workspace/workspace.ts'
import { isCard } from '../projection/shapes.ts'
import { draggedCopy } from '../state.ts'
import styles from './dragged-copy.module.css'

/** Where the copy of an Alt+drag would land. */
export function DraggedCopy(): ReactNode {
  const dragged = useValue(draggedCopy)
  if (!dragged) return null
  const { shapes, offset } = dragged
  return (
    <div className={styles.copy} style={{ translate: `${offset.x}px ${offset.y}px` }} data-dragged-copy>
      <Outlines shapes={shapes} />
    </div>
  )
}

const Outlines = memo(function Outlines({ shapes }: { shapes: TLShape[] }) {
  const { graph } = useWorkspace()
  return shapes.map((shape) =>
    isCard(shape) ? (
      <div
        key={shape.id}
        className={styles.card}
        style={{ left: shape.x, top: shape.y, width: shape.props.w, height: shape.props.h }}
      >
        {graph.node(shape.props.node)?.label}
      </div>
    ) : (
      <DefaultShapeIndicator key={shape.id} shapeId={shape.id} />
    ),
  )
})
