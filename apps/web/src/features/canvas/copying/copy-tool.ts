// Alt+drag of cards and frames. The copy is an outline until it is dropped, so a drag that is given up adds nothing.
import { type Editor, StateNode, type TLShape, Vec } from 'tldraw'
import type { Point } from '../../../data/frame/canvas-handle.ts'
import { isFrame } from '../drawing/frames.ts'
import type { Bridge } from '../projection/bridge.ts'
import { isGraphId } from '../projection/shapes.ts'
import { draggedCopy } from '../state.ts'
import { copiedShapes, copySelection, moveCopy } from './copy.ts'

/** Takes a drag over from tldraw once Alt is down. tldraw itself still clones a selection of plain drawings. */
export function watchCopyDrags(bridge: Bridge): () => void {
  const { editor } = bridge
  const isOurs = (shape: TLShape) => isGraphId(shape.id) || isFrame(shape)
  const wantsCopy = () =>
    editor.inputs.altKey && editor.isIn('select.translating') && editor.getSelectedShapes().some(isOurs)
  // tldraw asks this before it clones.
  editor.canCreateShapes = () => !wantsCopy()

  function takeOver() {
    if (!wantsCopy()) return
    // This puts back what the drag has moved so far.
    editor.root.handleEvent({ type: 'misc', name: 'cancel' })
    editor.setCurrentTool(CopyTool.id, bridge)
  }
  editor.on('event', takeOver)
  return () => void editor.off('event', takeOver)
}

export class CopyTool extends StateNode {
  static override id = 'copy'
  #bridge: Bridge | undefined

  override onEnter(bridge: Bridge): void {
    this.#bridge = bridge
    this.editor.setCursor({ type: 'move', rotation: 0 })
    draggedCopy.set({ shapes: copiedShapes(bridge), offset: draggedBy(this.editor) })
  }

  override onPointerMove(): void {
    draggedCopy.update((dragged) => dragged && { ...dragged, offset: draggedBy(this.editor) })
  }

  override onKeyDown(): void {
    this.onPointerMove()
  }

  /** Without Alt, the drag moves the originals again. */
  override onKeyUp(): void {
    if (this.editor.inputs.altKey) this.onPointerMove()
    else this.editor.setCurrentTool('select.translating')
  }

  override onTick({ elapsed }: { elapsed: number }): void {
    this.editor.edgeScrollManager.updateEdgeScrolling(elapsed)
  }

  override onPointerUp(): void {
    this.onCancel()
    const copy = this.#bridge && copySelection(this.#bridge)
    if (this.#bridge && copy) moveCopy(this.#bridge, copy, draggedBy(this.editor))
  }

  override onCancel(): void {
    this.editor.setCurrentTool('select')
  }

  override onInterrupt(): void {
    this.onCancel()
  }

  override onExit(): void {
    draggedCopy.set(undefined)
  }
}

/** Shift keeps it to one axis. */
function draggedBy({ inputs }: Editor): Point {
  const { x, y } = Vec.Sub(inputs.currentPagePoint, inputs.originPagePoint)
  if (!inputs.shiftKey) return { x, y }
  return Math.abs(x) < Math.abs(y) ? { x: 0, y } : { x, y: 0 }
}
