import type { NodeId } from '@wireroom/graph'
import { type ChangedFile, gitCommit } from '@wireroom/protocol'
import type { ReactNode } from 'react'
import { Button, isSendKey, Notice, TextArea, useAction } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import { useTabText } from '../../state/use-tab-text.ts'
import styles from './git.module.css'
import { hookPatience } from './repository.ts'
import { toastLeftOut } from './secrets-note.ts'

export function CommitForm({ node, files }: { node: NodeId; files: ChangedFile[] }): ReactNode {
  const { live } = useWorkspace()
  const [message, setMessage] = useTabText(node)
  const { busy, problem, run } = useAction()
  const isReady = files.length > 0 && message.trim() !== '' && !busy

  function commit() {
    if (!isReady) return
    void run(
      () => live.call(gitCommit, { node, message }, hookPatience),
      (made) => {
        setMessage('')
        toastLeftOut(made)
      },
    )
  }

  return (
    <div className={styles.commit}>
      {problem && (
        <Notice tone="failed" className={styles.problem}>
          {problem}
        </Notice>
      )}
      <TextArea
        rows={2}
        aria-label="Commit message"
        placeholder="Commit message"
        value={message}
        onChange={({ target }) => setMessage(target.value)}
        onKeyDown={(event) => isSendKey(event) && commit()}
      />
      <Button variant="primary" busy={busy} disabled={!isReady} onClick={commit}>
        {files.some(({ staged }) => staged) ? 'Commit staged' : 'Commit all'}
      </Button>
    </div>
  )
}
