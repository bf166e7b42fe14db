import { CubicBezier2d, type Editor, ShapeUtil, T, useEditor, useValue, Vec } from 'tldraw'
import { Chip } from '../chips/chip.tsx'
import { boxOf } from '../projection/graph-projection.ts'
import { type CardShape, cardId, type WireShape } from '../projection/shapes.ts'
import { isOnScreen, isReadable, openChip } from '../state.ts'
import { type Curve, curveBetween, midpointOf, svgPath } from './curve.ts'
import styles from './wire.module.css'

/** A wire stays at the origin, and is drawn wherever its two cards are. */
export class WireUtil extends ShapeUtil<WireShape> {
  static override type = 'wire'
  static override props = { a: T.string, b: T.string, tether: T.boolean }

  override canBind = () => false
  override canSnap = () => false
  override canResize = () => false
  override hideSelectionBoundsBg = () => true

  getDefaultProps() {
    return { a: '', b: '', tether: false }
  }

  getGeometry(wire: WireShape) {
    const [start, cp1, cp2, end] = curveOf(this.editor, wire)
    return new CubicBezier2d({
      start: Vec.From(start),
      cp1: Vec.From(cp1),
      cp2: Vec.From(cp2),
      end: Vec.From(end),
    })
  }

  override onDoubleClick({ id, type }: WireShape) {
    openChip.set(id)
    return { id, type }
  }

  component(wire: WireShape) {
    return <Wire wire={wire} />
  }

  /** Shows another person's selection. */
  indicator(wire: WireShape) {
    return <path d={svgPath(curveOf(this.editor, wire))} className={styles.outline} />
  }
}

function curveOf(editor: Editor, { props: { a, b } }: WireShape): Curve {
  const [from, to] = [a, b].map((node) => editor.getShape<CardShape>(cardId(node)))
  const nowhere = { x: 0, y: 0, w: 0, h: 0 }
  return curveBetween(from ? boxOf(from) : nowhere, to ? boxOf(to) : nowhere)
}

function Wire({ wire }: { wire: WireShape }) {
  const editor = useEditor()
  const { id, props } = wire
  const onScreen = useValue('on screen', () => isOnScreen(editor, id), [editor, id])
  const curve = useValue('curve', () => onScreen && curveOf(editor, wire), [editor, wire, onScreen])
  const readable = useValue(
    'readable',
    () => isReadable(editor) || openChip.get() === id || editor.getOnlySelectedShapeId() === id,
    [editor, id],
  )
  const lit = useValue(
    'lit',
    () => editor.getSelectedShapeIds().includes(id) || editor.getHoveredShapeId() === id,
    [editor, id],
  )
  if (!curve) return null
  const { x, y } = midpointOf(curve)
  return (
    <>
      <Line curve={curve} dashed={props.tether} tone={lit ? 'lit' : undefined} />
      {readable && (
        <div className={styles.midpoint} style={{ left: x, top: y }}>
          <Chip id={id} {...props} />
        </div>
      )}
    </>
  )
}

export function Line({ curve, dashed, tone }: { curve: Curve; dashed?: boolean; tone?: 'lit' | 'refused' }) {
  const [start, , , end] = curve
  return (
    <svg className={styles.wire} data-dashed={dashed} data-tone={tone} aria-hidden>
      <path d={svgPath(curve)} />
      <path d={`M${start.x} ${start.y}h0M${end.x} ${end.y}h0`} className={styles.plugs} />
    </svg>
  )
}
