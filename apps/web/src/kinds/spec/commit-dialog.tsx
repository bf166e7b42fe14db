import type { NodeId } from '@wireroom/graph'
import { showSpecCommit } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { useEffect, useState } from 'react'
import { DiffView } from '../../controls/diff-view.tsx'
import { Dialog, EmptyState, Notice, TimeAgo } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import styles from './spec.module.css'

export default function CommitDialog({
  node,
  commit,
  onClose,
}: {
  node: NodeId
  commit: string
  onClose(): void
}) {
  const { live } = useWorkspace()
  const [shown, setShown] = useState<NonNullable<typeof showSpecCommit.result> | Refusal>()
  useEffect(() => {
    void live.call(showSpecCommit, { node, ref: commit }).then(setShown)
  }, [live, node, commit])

  return (
    <Dialog title={`Commit ${commit.slice(0, 7)}`} width={860} onClose={onClose}>
      {!shown ? (
        <EmptyState loading title="Reading the commit" />
      ) : isRefusal(shown) ? (
        <Notice tone="failed">{shown.message}</Notice>
      ) : (
        <>
          <div className={styles.message}>
            <strong>{shown.subject}</strong>
            <span>
              {shown.author}, <TimeAgo at={shown.at} />
            </span>
            {shown.body && <p>{shown.body}</p>}
          </div>
          {shown.diff && <DiffView diff={shown.diff} className={styles.diff} />}
          {shown.limited && <Notice>The diff is cut short here. Run git show to see it all.</Notice>}
        </>
      )}
    </Dialog>
  )
}
