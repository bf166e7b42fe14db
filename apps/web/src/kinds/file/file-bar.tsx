import type { ReactNode } from 'react'
import styles from './file.module.css'
import { fileNameOf, folderOf } from './paths.ts'
import type { FileView } from './shared-file.ts'

interface FileBarProps {
  path: string
  view: FileView
  before?: ReactNode
  children?: ReactNode
}

/** The row above a file: its path, and the truth about saving. */
export function FileBar({ path, view, before, children }: FileBarProps): ReactNode {
  return (
    <div className={styles.bar}>
      {before}
      <span className={styles.path} title={path}>
        <span>{folderOf(path)}</span>
        <span>{fileNameOf(path)}</span>
      </span>
      <span className={styles.saveState} data-file-state>
        {saveStateOf(view)}
      </span>
      {children}
    </div>
  )
}

function saveStateOf({ state, down, saved, refused }: FileView): string {
  if (state?.type !== 'text') return ''
  if (down) return saved ? 'Offline' : 'Offline, not saved'
  if (refused || state.unsaved) return 'Not saved'
  if (!state.writable) return 'Read-only'
  return saved ? 'Saved' : 'Saving'
}
