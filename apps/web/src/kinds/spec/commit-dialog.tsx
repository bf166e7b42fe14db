import type { NodeId } from '@wireroom/graph'
import { showSpecCommit } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { type ReactNode, useEffect, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Dialog, EmptyState, Notice, Scroller, TimeAgo } from '../../ui/controls/index.ts'
import { Patch } from '../git/patch.tsx'
import styles from './spec.module.css'

export default function CommitDialog({
  node,
  commit,
  onClose,
}: {
  node: NodeId
  commit: string
  onClose(): void
}): ReactNode {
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
          {shown.diff && (
            <Scroller className={styles.diff} label="Diff">
              <Patch answer={shown} />
            </Scroller>
          )}
        </>
      )}
    </Dialog>
  )
}
