import { travel } from '../../../data/workspace/undo.ts'
import { zoom, zoomToFit, zoomToSelection } from '../camera.ts'
import { duplicateSelection } from '../copying/copy.ts'
import { frameSelection } from '../drawing/frames.ts'
import { pickTool, tools } from '../drawing/tools.ts'
import { alignments, alignSelection } from '../layout/align.ts'
import type { Bridge } from '../projection/bridge.ts'
import { deleteSelection, enterSelection, renameSelection } from './commands.ts'
import { canvasHasKeyboard, isWithin } from './gestures.ts'

interface Shortcut {
  /** As `chordOf` writes them. */
  keys: string[]
  edits?: true
  run(bridge: Bridge): void
}

/** tldraw's tools add the arrow keys, Space and Escape. */
const shortcuts: Shortcut[] = [
  { keys: ['mod+z'], edits: true, run: ({ workspace }) => travel(workspace, 'undo') },
  { keys: ['mod+shift+z', 'mod+y'], edits: true, run: ({ workspace }) => travel(workspace, 'redo') },
  { keys: ['delete', 'backspace'], edits: true, run: deleteSelection },
  { keys: ['mod+d'], edits: true, run: duplicateSelection },
  { keys: ['mod+g', 'mod+alt+g'], edits: true, run: ({ editor }) => frameSelection(editor) },
  { keys: ['f2'], edits: true, run: ({ editor }) => renameSelection(editor) },
  { keys: ['enter'], run: enterSelection },
  { keys: ['mod+a'], run: ({ editor }) => editor.setCurrentTool('select').selectAll() },
  { keys: ['=', '+', 'shift++', 'mod+=', 'mod++'], run: ({ editor }) => zoom(editor, 'zoomIn') },
  { keys: ['-', 'mod+-'], run: ({ editor }) => zoom(editor, 'zoomOut') },
  { keys: ['shift+0', 'mod+0'], run: ({ editor }) => zoom(editor, 'resetZoom') },
  { keys: ['shift+1'], run: ({ editor }) => zoomToFit(editor) },
  { keys: ['shift+2'], run: ({ editor }) => zoomToSelection(editor) },
  ...Object.entries(alignments).map(
    ([key, side]): Shortcut => ({
      keys: [`alt+${key}`],
      edits: true,
      run: ({ editor }) => alignSelection(editor, side),
    }),
  ),
  ...tools.map(
    (tool): Shortcut => ({ keys: [tool.key], edits: true, run: ({ editor }) => pickTool(editor, tool) }),
  ),
]

export function watchKeys(bridge: Bridge): () => void {
  const { editor, workspace } = bridge
  function onKeyDown(event: KeyboardEvent) {
    if (!canvasHasKeyboard(event) || editor.inputs.isPointing) return
    if (event.key === 'Enter' && isWithin(event, 'button, a, summary')) return
    const chord = chordOf(event)
    const shortcut = shortcuts.find(({ keys }) => keys.includes(chord))
    if (!shortcut || (shortcut.edits && !workspace.canEdit)) return
    event.preventDefault()
    shortcut.run(bridge)
  }
  addEventListener('keydown', onKeyDown)
  return () => removeEventListener('keydown', onKeyDown)
}

/** Digits, and the letters of a layout that is not Latin, go by the key's place. */
function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const byPlace = /^(?:Digit|Key)(.)$/.exec(code)?.[1]
  const name = byPlace && !/^[a-z-]$/i.test(key) ? byPlace : key
  const parts = [(ctrlKey || metaKey) && 'mod', altKey && 'alt', shiftKey && 'shift', name.toLowerCase()]
  return parts.filter(Boolean).join('+')
}
