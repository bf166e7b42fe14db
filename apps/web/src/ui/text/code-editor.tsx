import clsx from 'clsx'
import type { ReactNode } from 'react'
import styles from './code-editor.module.css'
import { type EditorOptions, useEditor } from './use-editor.ts'

export interface CodeEditorProps extends EditorOptions {
  /** Wrapped lines in the page's own font, with no line numbers. */
  prose?: boolean
  className?: string
}

/** CodeMirror, filling its parent. Give it either a shared `text` or a plain `value`. */
export function CodeEditor({ prose, className, ...options }: CodeEditorProps): ReactNode {
  const parent = useEditor({ lineNumbers: !prose, wrap: prose, ...options })
  return <div ref={parent} className={clsx(styles.editor, prose && styles.prose, className)} />
}
