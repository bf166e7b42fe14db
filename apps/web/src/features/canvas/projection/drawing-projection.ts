import { type Change, rootsOf } from '@wireroom/graph'
import { equalityDeep } from 'lib0/function'
import { type Editor, isBindingId, isShapeId, type TLBinding, type TLShape } from 'tldraw'
import type { Doc, Map as YMap } from 'yjs'
import { type Drawing, fromAnnotation, toAnnotation } from '../drawing/annotation.ts'
import { isGraphId } from './shapes.ts'

/** Keeps a record in tldraw for each annotation that can be drawn. */
export class DrawingProjection {
  readonly annotations: YMap<unknown>
  /** Bindings that wait for one of their shapes, which may yet arrive or be restored. */
  readonly #dangling = new Set<string>()

  constructor(
    private readonly editor: Editor,
    doc: Doc,
  ) {
    this.annotations = rootsOf(doc).annotations
  }

  show(keys: Iterable<string>): void {
    const changed = [...keys].filter((key) => !isGraphId(key))
    const bindings = new Set([...changed, ...this.#dangling].filter(isBindingId))
    this.#dangling.clear()
    // Removing a binding, or its shape, makes tldraw adjust the arrow. The stored arrow is put after that.
    this.editor.store.remove([...bindings].filter((id) => !this.#read(id)))
    const shapes = changed.filter(isShapeId).map((id) => ({ id, record: this.#read(id) }))
    for (const { id, record } of shapes) {
      if (record) continue
      for (const binding of this.editor.getBindingsInvolvingShape(id)) bindings.add(binding.id)
      this.editor.store.remove([id])
    }
    for (const { record } of shapes) if (record?.typeName === 'shape') this.#showShape(record)
    for (const id of bindings) {
      const record = this.#read(id)
      if (record?.typeName === 'binding') this.#showBinding(record)
    }
  }

  /** The change that stores what the person has made of this record, if that differs. */
  change(id: Drawing['id']): Change | undefined {
    const record = this.editor.store.get(id) as Drawing | undefined
    const value = record && !this.#isBlank(record) ? toAnnotation(record) : undefined
    return equalityDeep(value, this.annotations.get(id)) ? undefined : { type: 'annotation', id, value }
  }

  #read(key: string): Drawing | undefined {
    const record = fromAnnotation(this.editor, this.annotations.get(key))
    return record?.id === key ? record : undefined
  }

  #showShape(shape: TLShape): void {
    const { editor } = this
    // A record can pass validation and still be impossible to lay out, which would stop the whole editor.
    try {
      editor.store.put([shape])
      editor.getShapePageBounds(shape.id)
      editor.fonts.getShapeFontFaces(shape.id)
    } catch {
      editor.store.remove([shape.id])
    }
  }

  #showBinding(binding: TLBinding): void {
    const [arrow, target] = [this.editor.getShape(binding.fromId), this.editor.getShape(binding.toId)]
    const holds =
      arrow?.type === 'arrow' &&
      target !== undefined &&
      this.editor.canBindShapes({ fromShape: arrow, toShape: target, binding: binding.type })
    if (holds) this.editor.store.put([binding])
    else this.#dangling.add(binding.id)
  }

  /** A text with nothing typed yet is only a caret. Stored, it would be an undo step that shows nothing. */
  #isBlank(record: Drawing): boolean {
    if (record.typeName !== 'shape' || record.type !== 'text') return false
    return !this.editor.getShapeUtil(record).getText(record)?.trim()
  }
}
