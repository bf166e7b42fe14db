import { limits } from '@wireroom/graph'
import { createShapeId, type Editor, toRichText } from 'tldraw'
import { z } from 'zod'
import { toast } from '../../controls/index.ts'
import { fromAnnotation, toAnnotation } from '../drawing/annotation.ts'
import { copyableSelection } from './commands.ts'
import { canvasHasKeyboard } from './gestures.ts'

const drawingsType = 'application/x-wireroom-drawings'

/** Clipboard events, unlike `navigator.clipboard`, also work in a page served over plain HTTP. */
export function watchClipboard(editor: Editor): () => void {
  const aborter = new AbortController()
  for (const type of ['copy', 'cut', 'paste'] as const) {
    const listener = (event: ClipboardEvent) => {
      const { clipboardData: data } = event
      if (!data || !canvasHasKeyboard(event) || (type !== 'copy' && editor.getIsReadonly())) return
      if (type === 'paste') paste(editor, data)
      else if (!getSelection()?.toString() && copy(editor, data, type === 'cut')) event.preventDefault()
    }
    addEventListener(type, listener, { signal: aborter.signal })
  }
  return () => aborter.abort()
}

function copy(editor: Editor, data: DataTransfer, cut: boolean): boolean {
  const ids = copyableSelection(editor)
  const content = editor.getContentFromCurrentPage(ids)
  if (!content) return false
  const { shapes, bindings = [] } = content
  data.setData(drawingsType, JSON.stringify([...shapes, ...bindings].map(toAnnotation)))
  data.setData(
    'text/plain',
    shapes.flatMap((shape) => editor.getShapeUtil(shape).getText(shape) || []).join('\n'),
  )
  if (cut) editor.deleteShapes(ids)
  return true
}

function paste(editor: Editor, data: DataTransfer): void {
  const point = editor.getInstanceState().isHoveringCanvas
    ? editor.inputs.currentPagePoint.clone()
    : editor.getViewportPageBounds().center
  const records = parseList(data.getData(drawingsType)).flatMap((each) => fromAnnotation(editor, each) ?? [])
  const shapes = records.filter((record) => record.typeName === 'shape')
  const text = data.getData('text/plain').trim()
  editor.setCurrentTool('select').selectNone()

  if (shapes.length > 0) {
    const ids = shapes.map(({ id }) => id)
    const bindings = records
      .filter((record) => record.typeName === 'binding')
      .filter(({ fromId, toId }) => ids.includes(fromId) && ids.includes(toId))
    const content = {
      shapes,
      bindings,
      rootShapeIds: ids,
      assets: [],
      schema: editor.store.schema.serialize(),
    }
    editor.putContentOntoCurrentPage(content, { point, select: true })
  } else if (data.files.length > 0) {
    void editor.putExternalContent({ type: 'files', files: [...data.files], point })
  } else if (text.length > limits.note) {
    toast.error(`A text on the Canvas holds ${limits.note.toLocaleString('en')} characters at most.`)
  } else if (text) {
    // An address is text like any other: nothing is fetched for a preview.
    const id = createShapeId()
    const wraps = text.length > 60 && { autoSize: false, w: 600 }
    const props = { richText: toRichText(text.replace(/\r\n?/g, '\n')), ...wraps }
    editor.createShape({ id, type: 'text', x: point.x, y: point.y, props }).select(id)
  }
}

function parseList(json: string): unknown[] {
  try {
    return z.array(z.unknown()).parse(JSON.parse(json))
  } catch {
    return []
  }
}
