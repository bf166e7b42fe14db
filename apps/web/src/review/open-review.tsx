import type { ReactNode } from 'react'
import { LazyDialog, lazyView } from '../controls/index.ts'
import { useNode } from '../document/workspace.ts'
import { useCell } from '../state/use-cell.ts'
import { reviewedAgent } from './state.ts'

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
