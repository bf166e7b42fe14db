import { type Revert, revertBatch } from '@wireroom/protocol'
import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Notice, toastRefusal, useAction } from '../../ui/controls/index.ts'
import styles from './activity.module.css'

/** Takes back an agent's batch. */
export function RevertButton({ batch }: { batch: string }): ReactNode {
  const { live, canEdit } = useWorkspace()
  const { busy, run } = useAction()
  const revert = () => run(() => live.call(revertBatch, { batch }).then(toastRefusal))

  if (!canEdit) return null
  return (
    <Button size="sm" icon={Undo2} className={styles.revert} busy={busy} onClick={revert}>
      Revert
    </Button>
  )
}

export function RevertOutcome({ by, undone, kept }: Revert): ReactNode {
  return (
    <Notice tone={kept.length > 0 ? 'attention' : 'neutral'} icon={Undo2} className={styles.revert}>
      <strong>{undone.length > 0 ? `Reverted by ${by}.` : `${by} found nothing left to revert.`}</strong>{' '}
      {kept.join(' ')}
    </Notice>
  )
}
