import type { Editor } from 'tldraw'
import { outermostSelection } from '../drawing/frames.ts'

/** By the letter that is pressed with Alt. */
export const alignments = {
  a: 'left',
  d: 'right',
  w: 'top',
  s: 'bottom',
  h: 'center-horizontal',
  v: 'center-vertical',
} as const

export function alignSelection(editor: Editor, side: (typeof alignments)[keyof typeof alignments]): void {
  const aligned = outermostSelection(editor)
  // A frame carries only what is not selected.
  editor.setSelectedShapes(aligned).alignShapes(aligned, side)
}
