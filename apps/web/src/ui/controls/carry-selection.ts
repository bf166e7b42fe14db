import { EditorSelection, type EditorState, type Text } from '@codemirror/state'
import { simpleDiffString } from 'lib0/diff'

/** An editor's selection, in another text that is much like its own. */
export function carrySelection({ doc, selection }: EditorState, next: Text): EditorSelection {
  const { index, remove, insert } = simpleDiffString(doc.toString(), next.toString())
  function carry(position: number): number {
    if (position <= index) return position
    if (position >= index + remove) return position - remove + insert.length
    // The text differs on both sides of it, so its own line is looked for.
    const line = doc.lineAt(position)
    const found = next.toString().indexOf(`\n${line.text}\n`, Math.max(index - 1, 0))
    const same = found < 0 ? next.line(Math.min(line.number, next.lines)) : next.lineAt(found + 1)
    return Math.min(same.from + position - line.from, same.to)
  }
  return EditorSelection.single(carry(selection.main.anchor), carry(selection.main.head))
}
