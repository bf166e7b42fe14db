import { indentWithTab } from '@codemirror/commands'
import { keymap } from '@codemirror/view'
import { limits, type NodeId } from '@wireroom/graph'
import { createFile, type FileProblem } from '@wireroom/protocol'
import { Binary, FileLock, FileQuestion, FileWarning, Folder, type LucideIcon, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import type * as Y from 'yjs'
import { CodeEditor } from '../../controls/code-editor.tsx'
import { Button, copyText, EmptyState, Notice, toastRefusal } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import styles from './file.module.css'
import { MediaView } from './media-view.tsx'
import type { FileView } from './shared-file.ts'

interface FileContentProps {
  node: NodeId
  path: string
  worktree: string | undefined
  view: FileView
  active: boolean
  /** Draws the text in place of the editor. */
  preview?(text: Y.Text): ReactNode
  /** Where the editor's cursor starts. */
  cursor?(text: string): number
}

const problems: Record<FileProblem['type'], { title: string; icon: LucideIcon }> = {
  missing: { title: 'The file is missing', icon: FileQuestion },
  folder: { title: 'This is a folder', icon: Folder },
  special: { title: 'This is not a regular file', icon: FileWarning },
  unreadable: { title: 'The file cannot be read', icon: FileLock },
  too_large: { title: 'The file is too large to open', icon: FileWarning },
  binary: { title: 'This is a binary file', icon: Binary },
  not_utf8: { title: 'The text is in another encoding', icon: FileWarning },
}

const tabIndents = keymap.of([indentWithTab])

/** A file as what it is: text in an editor, an image or a PDF in a viewer, and anything else as its reason. */
export function FileContent(props: FileContentProps): ReactNode {
  const { state, refused, room } = props.view
  const failure = refused?.message ?? (state?.type === 'text' ? state.unsaved : undefined)
  const copy = () => copyText(refused?.text ?? room?.text.toString() ?? '')
  return (
    <>
      {failure && (
        <Notice
          tone="failed"
          className={styles.notice}
          action={
            <Button size="sm" onClick={copy}>
              Copy my text
            </Button>
          }
        >
          {failure} Your typing is kept until it can be saved.
        </Notice>
      )}
      <div className={styles.content}>
        <Shown {...props} />
      </div>
    </>
  )
}

function Shown({
  node,
  path,
  worktree,
  view: { state, room, down },
  active,
  preview,
  cursor,
}: FileContentProps): ReactNode {
  const { canEdit, live } = useWorkspace()
  if (down && (!state || down.code === 'forbidden')) {
    return (
      <EmptyState icon={Unplug} title="The file cannot be opened">
        {down.message}
      </EmptyState>
    )
  }
  if (!state || !room) return <EmptyState loading title="Opening" />
  if (state.type === 'media') return <MediaView node={node} path={path} media={state} active={active} />
  if (state.type !== 'text') {
    const create = () => live.call(createFile, { path, worktree }).then(toastRefusal)
    const action = canEdit && state.type === 'missing' && <Button onClick={create}>Create it</Button>
    return (
      <EmptyState {...problems[state.type]} action={action}>
        {state.message}
      </EmptyState>
    )
  }
  return (
    preview?.(room.text) ?? (
      <CodeEditor
        label={`Text of ${path}`}
        fileName={path}
        text={room.text}
        awareness={room.awareness}
        readOnly={!canEdit || !state.writable}
        focused={active}
        cursor={cursor}
        wrap={/\.(md|markdown|mdx|txt)$/i.test(path)}
        maxLength={limits.editableFileBytes}
        extensions={tabIndents}
      />
    )
  )
}
