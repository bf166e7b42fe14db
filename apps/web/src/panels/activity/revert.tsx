import { type Reverted, revertBatch } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Undo2 } from 'lucide-react'
import { useState } from 'react'
import { Button, Notice, toastRefusal } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import styles from './activity.module.css'

/** A button that takes back an agent's batch, and then what came of that. */
export function Revert({ batch }: { batch: string }) {
  const { live, canEdit } = useWorkspace()
  const [outcome, setOutcome] = useState<Reverted | 'running'>()

  async function revert() {
    setOutcome('running')
    const answer = toastRefusal(await live.call(revertBatch, { batch }))
    setOutcome(isRefusal(answer) ? undefined : answer)
  }

  if (!canEdit) return null
  if (typeof outcome !== 'object') {
    return (
      <Button size="sm" icon={Undo2} className={styles.revert} busy={outcome === 'running'} onClick={revert}>
        Revert
      </Button>
    )
  }
  const { undone, kept } = outcome
  return (
    <Notice tone={kept.length > 0 ? 'attention' : 'neutral'} icon={Undo2} className={styles.revert}>
      <strong>{undone.length > 0 ? 'Reverted.' : 'Nothing was left to revert.'}</strong> {kept.join(' ')}
    </Notice>
  )
}
