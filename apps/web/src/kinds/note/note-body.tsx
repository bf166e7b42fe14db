import { ensureText, limits } from '@wireroom/graph'
import { type ReactNode, useDeferredValue, useEffect, useMemo } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { CodeEditor } from '../../ui/text/code-editor.tsx'
import { Markdown } from '../../ui/text/markdown.tsx'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import styles from './note.module.css'
import { useNoteText } from './use-note-text.ts'
import { useNoteUndo } from './use-note-undo.ts'
import { useWriting } from './use-writing.ts'

export default function NoteBody({ node, active }: BodyProps<'note'>): ReactNode {
  const { doc, awareness, canEdit } = useWorkspace()
  const { text, value } = useNoteText(node.id)
  // Parsing a long note at each of a colleague's keys must not hold up the Canvas.
  const shown = useDeferredValue(value)
  const { writing: editing, caret, previewProps } = useWriting(active && canEdit, shown)
  const undoKeys = useNoteUndo(node.id, editing)
  const extensions = useMemo(() => [undoKeys, caret?.scroll ?? []], [undoKeys, caret])
  useEffect(() => {
    if (editing) ensureText(doc, node.id)
  }, [editing, doc, node.id])

  return (
    <div className={styles.note} data-color={node.config.color}>
      {editing && text ? (
        <CodeEditor
          prose
          focused
          cursor={(source) => Math.min(caret?.offset ?? Infinity, source.length)}
          label={`Text of ${node.label}`}
          fileName="note.md"
          placeholder="Write in Markdown"
          maxLength={limits.note}
          text={text}
          awareness={awareness}
          extensions={extensions}
        />
      ) : (
        <div className={styles.preview} {...previewProps}>
          {shown.trim() ? (
            <Markdown text={shown} className={styles.rendered} />
          ) : (
            <p className={styles.blank}>{canEdit ? 'Click to write' : 'Nothing written yet'}</p>
          )}
        </div>
      )}
      {editing && value.length > limits.note * 0.9 && (
        <span className={styles.length}>
          {value.length.toLocaleString('en')} of {limits.note.toLocaleString('en')}
        </span>
      )}
    </div>
  )
}
