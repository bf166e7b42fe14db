import { MousePointer2 } from 'lucide-react'
import type { CSSProperties, ReactNode } from 'react'
import { DefaultShapeIndicator, isShapeId, TldrawOverlays } from 'tldraw'
import { usePresence } from '../../../data/workspace/workspace.ts'
import { nameColor } from '../../../ui/controls/index.ts'
import { DraggedCopy } from '../copying/dragged-copy.tsx'
import { cardId } from '../projection/shapes.ts'
import { ReachLights } from '../view/reach.tsx'
import { LooseWireView } from '../wires/loose-wire.tsx'
import styles from './overlays.module.css'

/** What is drawn above the cards, in Canvas units. */
export function Overlays(): ReactNode {
  return (
    <>
      <TldrawOverlays />
      <ReachLights />
      <Selections />
      <DraggedCopy />
      <LooseWireView />
      <Cursors />
    </>
  )
}

function Selections(): ReactNode {
  const selections = usePresence((visitors) =>
    visitors.map(({ client, user, selection }) => ({ client, color: user.color, selection })),
  )
  return selections.flatMap(({ client, color, selection }) =>
    [...new Set(Array.isArray(selection) ? selection.map(String) : [])].map((id) => (
      <DefaultShapeIndicator
        key={`${client} ${id}`}
        shapeId={isShapeId(id) ? id : cardId(id)}
        color={color}
        opacity={0.7}
      />
    )),
  )
}

function Cursors(): ReactNode {
  return usePresence().map(
    ({ client, user, pointer }) =>
      pointer && (
        <div
          key={client}
          role="img"
          aria-label={`Cursor of ${user.name}`}
          className={styles.cursor}
          style={
            { translate: `${pointer.x}px ${pointer.y}px`, '--person': nameColor(user.color) } as CSSProperties
          }
        >
          <MousePointer2 size={18} />
          <span>{user.name}</span>
        </div>
      ),
  )
}
