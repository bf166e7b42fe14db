import { slots } from '@wireroom/graph'
import type { CSSProperties, ReactNode } from 'react'
import { CubicBezier2d, type Editor, ShapeUtil, T, useEditor, useValue, Vec } from 'tldraw'
import { useGraph } from '../../../data/workspace/workspace.ts'
import { useSelection } from '../../../ui/state/use-cell.ts'
import { InTurn } from '../cards/in-turn.tsx'
import { Chip } from '../chips/chip.tsx'
import { spotOf } from '../chips/spot.ts'
import { boxOf } from '../projection/graph-projection.ts'
import { type CardShape, cardId, type WireShape } from '../projection/shapes.ts'
import { openChip } from '../state.ts'
import { useOnScreen, useReadable } from '../view/in-view.ts'
import { type Curve, curveBetween, svgPath } from './curve.ts'
import { pulses } from './pulses.ts'
import styles from './wire.module.css'

/** A wire stays at the origin, and is drawn wherever its two cards are. */
export class WireUtil extends ShapeUtil<WireShape> {
  static override type = 'wire'
  static override props = { a: T.string, b: T.string, tether: T.boolean }

  override canBind = () => false
  override canSnap = () => false
  override canResize = () => false
  override hideSelectionBoundsBg = () => true

  getDefaultProps(): { a: string; b: string; tether: boolean } {
    return { a: '', b: '', tether: false }
  }

  getGeometry(wire: WireShape): CubicBezier2d {
    const [start, cp1, cp2, end] = curveOf(this.editor, wire)
    return new CubicBezier2d({
      start: Vec.From(start),
      cp1: Vec.From(cp1),
      cp2: Vec.From(cp2),
      end: Vec.From(end),
    })
  }

  override onDoubleClick({ id, type }: WireShape): Pick<WireShape, 'id' | 'type'> {
    openChip.set(id)
    return { id, type }
  }

  component(wire: WireShape): ReactNode {
    return <Wire wire={wire} />
  }

  /** Shows another person's selection. */
  indicator(wire: WireShape): ReactNode {
    return <path d={svgPath(curveOf(this.editor, wire))} className={styles.outline} />
  }
}

function curveOf(editor: Editor, { props: { a, b } }: WireShape): Curve {
  const [from, to] = [a, b].map((node) => editor.getShape<CardShape>(cardId(node)))
  const nowhere = { x: 0, y: 0, w: 0, h: 0 }
  return curveBetween(from ? boxOf(from) : nowhere, to ? boxOf(to) : nowhere)
}

function Wire({ wire }: { wire: WireShape }): ReactNode {
  return useOnScreen(wire.id) && <WireOnScreen wire={wire} />
}

function WireOnScreen({ wire }: { wire: WireShape }): ReactNode {
  const editor = useEditor()
  const { id, props } = wire
  const curve = useValue('curve', () => curveOf(editor, wire), [editor, wire])
  const readable = useReadable()
  const chosen = useValue('chosen', () => openChip.get() === id || editor.getOnlySelectedShapeId() === id, [
    editor,
    id,
  ])
  const lit = useValue(
    'lit',
    () => editor.getSelectedShapeIds().includes(id) || editor.getHoveredShapeId() === id,
    [editor, id],
  )
  return (
    <>
      <Line curve={curve} dashed={props.tether} tone={lit ? 'lit' : undefined} />
      <Glow connection={slots.wire(props.a, props.b)} curve={curve} />
      {(readable || chosen) && (
        <InTurn meanwhile={null}>
          <PlacedChip wire={wire} curve={curve} />
        </InTurn>
      )}
    </>
  )
}

function PlacedChip({ wire: { id, props }, curve }: { wire: WireShape; curve: Curve }): ReactNode {
  const { x, y } = useGraph((graph) => spotOf(graph, [props.a, props.b], curve))
  return (
    <div className={styles.midpoint} style={{ left: x, top: y }}>
      <Chip id={id} {...props} />
    </div>
  )
}

/** Lies over the wire while a call crosses it. */
function Glow({ connection, curve }: { connection: string; curve: Curve }): ReactNode {
  const pulse = useSelection(pulses, (all) => all.get(connection))
  if (!pulse) return null
  return (
    <svg
      className={styles.wire}
      style={{ '--step': pulse.step } as CSSProperties}
      data-pulse={pulse.refused ? 'refused' : 'call'}
      data-connection={connection}
      aria-hidden
    >
      <path d={svgPath(curve)} className={styles.halo} />
      <path d={svgPath(curve)} />
    </svg>
  )
}

export function Line({
  curve,
  dashed,
  tone,
}: {
  curve: Curve
  dashed?: boolean
  tone?: 'lit' | 'refused'
}): ReactNode {
  const [start, , , end] = curve
  return (
    <svg className={styles.wire} data-dashed={dashed} data-tone={tone} aria-hidden>
      <path d={svgPath(curve)} />
      <path d={`M${start.x} ${start.y}h0M${end.x} ${end.y}h0`} className={styles.plugs} />
    </svg>
  )
}
