import { type Extension, Prec } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import type { Direction, History, NodeId } from '@wireroom/graph'
import { setIfUndefined } from 'lib0/map'
import { useEffect, useMemo } from 'react'
import { travel as travelOnCanvas } from '../../data/workspace/undo.ts'
import { useWorkspace, type Workspace } from '../../data/workspace/workspace.ts'
import { TypingHistory } from './typing-history.ts'

/** They last as long as the Canvas's history, and so outlast a card that leaves the screen. */
const histories = new WeakMap<History, Map<NodeId, TypingHistory>>()

function typingIn({ doc, history }: Workspace, note: NodeId): TypingHistory {
  const notes = histories.get(history) ?? new Map<NodeId, TypingHistory>()
  histories.set(history, notes)
  return setIfUndefined(notes, note, () => new TypingHistory(doc, note, history))
}

/** Makes typing in a note part of the Canvas's undo. Answers with the editor's keys for that same history. */
export function useNoteUndo(note: NodeId, editing: boolean): Extension {
  const workspace = useWorkspace()
  const typing = editing ? typingIn(workspace, note) : undefined
  useEffect(() => typing?.beginVisit(), [typing])
  return useMemo(() => (typing ? undoKeys(typing, workspace) : []), [typing, workspace])
}

function undoKeys(typing: TypingHistory, workspace: Workspace): Extension {
  const travel = (direction: Direction) => (view: EditorView) => {
    const anchor = typing.travel(direction)
    if (anchor !== undefined) view.dispatch({ selection: { anchor }, scrollIntoView: true })
    // A new note has the keyboard, and a person who did not want it expects Ctrl+Z to take it away.
    else if (direction === 'undo' && view.state.doc.length === 0) travelOnCanvas(workspace, direction)
    return true
  }
  const [undo, redo] = [travel('undo'), travel('redo')]
  return Prec.highest([
    keymap.of([
      { key: 'Mod-z', run: undo },
      { key: 'Mod-y', run: redo },
      { key: 'Mod-Shift-z', run: redo },
    ]),
    // From the browser's Edit menu, or a phone's gesture.
    EditorView.domEventHandlers({
      beforeinput: ({ inputType }, view) =>
        (inputType === 'historyUndo' && undo(view)) || (inputType === 'historyRedo' && redo(view)),
    }),
  ])
}
