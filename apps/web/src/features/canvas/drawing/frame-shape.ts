import { FrameShapeUtil, type TLFrameShape, type TLShape, type TLShapeId } from 'tldraw'
import { contentsOf } from './frames.ts'

/** A frame is a named area. It owns nothing, and carries along whatever lies wholly inside it. */
export class FrameUtil extends FrameShapeUtil {
  readonly #cargo = new Map<TLShapeId, TLShape[]>()

  override canReceiveNewChildrenOfType(): boolean {
    return false
  }

  override onDragShapesIn(): void {}

  override onTranslateStart(frame: TLFrameShape): void {
    const { editor } = this
    const selected = new Set(editor.getSelectedShapeIds())
    this.#cargo.set(
      frame.id,
      contentsOf(editor, frame).filter(({ id }) => !selected.has(id)),
    )
  }

  override onTranslate(start: TLFrameShape, now: TLFrameShape): void {
    const [dx, dy] = [now.x - start.x, now.y - start.y]
    const cargo = this.#cargo.get(start.id) ?? []
    this.editor.updateShapes(cargo.map(({ id, type, x, y }) => ({ id, type, x: x + dx, y: y + dy })))
  }

  override onTranslateEnd({ id }: TLFrameShape): void {
    this.#cargo.delete(id)
  }
}
