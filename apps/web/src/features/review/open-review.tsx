import type { ReactNode } from 'react'
import { reviewedAgent } from '../../data/frame/review-state.ts'
import { useNode } from '../../data/workspace/workspace.ts'
import { LazyDialog, lazyView } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'

const ReviewDialog = lazyView(() => import('./review-dialog.tsx'), { onDemand: true })

export function OpenReview(): ReactNode {
  const agent = useNode(useCell(reviewedAgent) ?? '', 'agent')
  if (!agent) return null
  const close = () => reviewedAgent.set(undefined)
  return (
    <LazyDialog title="Review" onClose={close}>
      <ReviewDialog key={agent.id} agent={agent} onClose={close} />
    </LazyDialog>
  )
}
