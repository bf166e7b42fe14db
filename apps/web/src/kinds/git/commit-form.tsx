import type { NodeId } from '@wireroom/graph'
import { type ChangedFile, gitCommit } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { useState } from 'react'
import { Button, Notice, TextArea } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import { useTabText } from '../../state/use-tab-text.ts'
import styles from './git.module.css'
import { hookPatience } from './repository.ts'

export function CommitForm({ node, files }: { node: NodeId; files: ChangedFile[] }) {
  const { live } = useWorkspace()
  const [message, setMessage] = useTabText(node)
  const [busy, setBusy] = useState(false)
  const [problem, setProblem] = useState<string>()
  const isReady = files.length > 0 && message.trim() !== '' && !busy

  async function commit() {
    if (!isReady) return
    setBusy(true)
    const outcome = await live.call(gitCommit, { node, message }, hookPatience)
    setBusy(false)
    setProblem(isRefusal(outcome) ? outcome.message : undefined)
    if (!isRefusal(outcome)) setMessage('')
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
        onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && commit()}
      />
      <Button variant="primary" busy={busy} disabled={!isReady} onClick={commit}>
        {files.some(({ staged }) => staged) ? 'Commit staged' : 'Commit all'}
      </Button>
    </div>
  )
}
