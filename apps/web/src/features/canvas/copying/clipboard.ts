import { limits, textOf } from '@wireroom/graph'
import { isRefusal, planPaste, readCanvasFile } from '@wireroom/rules'
import { atom, createShapeId, type Editor, type TLShape, toRichText } from 'tldraw'
import type { Point } from '../../../data/frame/canvas-handle.ts'
import { copyText, toast, toastRefusal } from '../../../ui/controls/index.ts'
import { deleteSelection } from '../input/commands.ts'
import { canvasHasKeyboard } from '../input/gestures.ts'
import type { Bridge } from '../projection/bridge.ts'
import { isCard } from '../projection/shapes.ts'
import { offeredPaste } from '../state.ts'
import { type Copy, copiedShapes, copyFromFile, copySelection, pasteCopy } from './copy.ts'

/** It holds an exported Canvas, whose format has its own version. */
const canvasType = 'application/x-wireroom-canvas'

/** What this page last put on the clipboard. Any other page, of any site, can put something of that type there. */
export const lastCopied = atom<{ workspace: string; json: string; copy: Copy } | undefined>(
  'last copied',
  undefined,
)

/** Clipboard events, unlike `navigator.clipboard`, also work in a page served over plain HTTP. */
export function watchClipboard(bridge: Bridge): () => void {
  const aborter = new AbortController()
  for (const type of ['copy', 'cut', 'paste'] as const) {
    const listener = (event: ClipboardEvent) => {
      const { clipboardData: data } = event
      if (!data || !canvasHasKeyboard(event) || (type !== 'copy' && bridge.editor.getIsReadonly())) return
      if (type === 'paste') paste(bridge, data)
      else if (!getSelection()?.toString() && write(bridge, data, type === 'cut')) event.preventDefault()
    }
    addEventListener(type, listener, { signal: aborter.signal })
  }
  return () => aborter.abort()
}

/** For a menu's Copy. Call it from a click or a key. */
export function copyToClipboard(bridge: Bridge): void {
  const copied = copiedData(bridge)
  if (copied) copyText(copied.text, { [canvasType]: copied.json })
}

function copiedData(bridge: Bridge): { json: string; text: string } | undefined {
  const copy = copySelection(bridge)
  if (!copy) return undefined
  const json = JSON.stringify(copy.file)
  lastCopied.set({ workspace: bridge.workspace.id, json, copy })
  return {
    json,
    text: copiedShapes(bridge)
      .flatMap((shape) => wordsOf(bridge, shape) || [])
      .join('\n'),
  }
}

function write(bridge: Bridge, data: DataTransfer, cut: boolean): boolean {
  const copied = copiedData(bridge)
  if (!copied) return false
  data.setData(canvasType, copied.json)
  data.setData('text/plain', copied.text)
  if (cut) {
    bridge.editor.setSelectedShapes(copiedShapes(bridge))
    deleteSelection(bridge)
  }
  return true
}

/** What a shape is when it is pasted into a text field. */
function wordsOf({ editor, workspace }: Bridge, shape: TLShape): string | undefined {
  if (!isCard(shape)) return editor.getShapeUtil(shape).getText(shape)
  const { node } = shape.props
  return textOf(workspace.doc, node)?.toString() || workspace.graph.node(node)?.label
}

function paste(bridge: Bridge, data: DataTransfer): void {
  const { editor, workspace } = bridge
  const point = editor.getInstanceState().isHoveringCanvas
    ? editor.inputs.currentPagePoint.clone()
    : editor.getViewportPageBounds().center
  const text = data.getData('text/plain').trim()
  const json = data.getData(canvasType) || (/^\{\s*"format":\s*"wireroom-canvas"/.test(text) ? text : '')
  const own = lastCopied.get()

  if (own?.json === json && own.workspace === workspace.id) pasteCopy(bridge, own.copy, point)
  else if (json) pasteForeign(bridge, json, point)
  else if (data.files.length > 0)
    void editor.putExternalContent({ type: 'files', files: [...data.files], point })
  else if (text) pasteText(editor, text, point)
}

/** As for an import, the person first sees any command, path or connector that it would bring. */
function pasteForeign(bridge: Bridge, json: string, at: Point): void {
  const { editor, workspace } = bridge
  const file = readCanvasFile(new TextEncoder().encode(json))
  if (isRefusal(file)) return void toast.error(`That cannot be pasted. ${file.message}`)
  const copy = copyFromFile(editor, file)
  if (!copy) return
  const plan = toastRefusal(planPaste(workspace.graph, workspace.me, copy.file, { x: 0, y: 0 }))
  if (isRefusal(plan)) return
  const add = () => pasteCopy(bridge, copy, at)
  if (plan.result.review.length > 0) offeredPaste.set({ preview: plan.result, add })
  else add()
}

/** An address is text like any other: nothing is fetched for a preview. */
function pasteText(editor: Editor, text: string, { x, y }: Point): void {
  if (text.length > limits.note)
    return void toast.error(
      `A text on the Canvas holds ${limits.note.toLocaleString('en')} characters at most.`,
    )
  const id = createShapeId()
  const wraps = text.length > 60 && { autoSize: false, w: 600 }
  const props = { richText: toRichText(text.replace(/\r\n?/g, '\n')), ...wraps }
  editor.setCurrentTool('select').createShape({ id, type: 'text', x, y, props }).select(id)
}
