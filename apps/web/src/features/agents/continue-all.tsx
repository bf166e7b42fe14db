import { continueAgents } from '@wireroom/protocol'
import { isRefusal, refuse } from '@wireroom/rules'
import { StepForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, toastRefusal, useAction } from '../../ui/controls/index.ts'
import styles from './agents.module.css'

export function ContinueAll({ count }: { count: number }): ReactNode {
  const { live, canEdit } = useWorkspace()
  const { busy, run } = useAction()
  if (count < 2 || !canEdit) return null

  async function continueAll(): Promise<void> {
    const result = await live.call(continueAgents, {})
    if (isRefusal(result)) toastRefusal(result)
    else for (const { reason } of result.refused) toastRefusal(refuse('forbidden', reason))
  }
  return (
    <div className={styles.interrupted}>
      <span>{count} agents were interrupted.</span>
      <Button size="sm" variant="primary" icon={StepForward} busy={busy} onClick={() => run(continueAll)}>
        Continue all
      </Button>
    </div>
  )
}
