import { useEffect } from 'react'
import type { Editor } from 'tldraw'
import { useWorkspace } from '../../../data/workspace/workspace.ts'
import { offeredKinds } from '../../../kinds/index.ts'
import { toast } from '../../../ui/controls/index.ts'

/** Hands files that are dropped or pasted on the Canvas to the kind that takes them. */
export function useFileDrop(editor: Editor | undefined): void {
  const workspace = useWorkspace()
  useEffect(() => {
    editor?.registerExternalContentHandler('files', async ({ files, point }) => {
      const { x, y } = point ?? editor.getViewportPageBounds().center
      const receiver = offeredKinds.find(({ view }) => view.receiveFiles)?.view
      if (workspace.canEdit)
        await receiver?.receiveFiles?.(files, { x: Math.round(x), y: Math.round(y) }, workspace)
      else toast.error('Viewers cannot add files. Ask an owner to make you an editor.')
    })
  }, [editor, workspace])
}
