import type { Graph } from '@wireroom/graph'
import { exportCanvas, writeCanvasFile } from '@wireroom/rules'
import { download } from '../../ui/controls/index.ts'
import { Cell } from '../../ui/state/cell.ts'

/** From this page's own copy, so it also works offline, and has the edits that are not saved yet. */
export function downloadCanvas(name: string, graph: Graph): void {
  download(`${name}.json`, writeCanvasFile(exportCanvas(graph)))
}

/** The file whose import the person is looking at. */
export const offeredFile = new Cell<{ name: string; bytes: ArrayBuffer } | undefined>(undefined)

export function chooseFile(): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.json' })
  input.addEventListener('change', async () => {
    const file = input.files?.[0]
    if (file) offeredFile.set({ name: file.name, bytes: await file.arrayBuffer() })
  })
  input.click()
}
