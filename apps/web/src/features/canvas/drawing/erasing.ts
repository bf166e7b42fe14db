import type { TLEventInfo } from 'tldraw'
import { requestDeletion } from '../../../data/workspace/deleting.ts'
import type { Bridge } from '../projection/bridge.ts'

/** Deletes what the eraser has touched just before tldraw would, so that it has an Undo like any other deletion. */
export function watchErasing(bridge: Bridge): () => void {
  const { editor, workspace } = bridge
  function onEvent({ name }: TLEventInfo) {
    const erased = name === 'pointer_up' ? editor.getErasingShapeIds() : []
    if (erased.length === 0) return
    requestDeletion(workspace, {
      nodes: [],
      others: { wires: 0, drawings: erased.length },
      apply() {
        editor.deleteShapes(erased).setErasingShapes([])
        bridge.beginGesture()
      },
    })
  }
  editor.on('before-event', onEvent)
  return () => editor.off('before-event', onEvent)
}
