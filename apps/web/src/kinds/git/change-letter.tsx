import type { FileChange } from '@wireroom/protocol'
import styles from './git.module.css'

const letters: Record<FileChange, string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
  untracked: 'U',
  conflicted: '!',
}

/** Without a change it only keeps its place. */
export function ChangeLetter({ change }: { change?: FileChange }) {
  return (
    <b className={styles.letter} data-change={change}>
      {change && letters[change]}
    </b>
  )
}
