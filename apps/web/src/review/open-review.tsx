import { lazy, type ReactNode, Suspense } from 'react'
import { Contained } from '../controls/index.ts'
import { useNode } from '../document/workspace.ts'
import { useCell } from '../state/use-cell.ts'
import { reviewedAgent } from './state.ts'

const ReviewDialog = lazy(() => import('./review-dialog.tsx'))

export function OpenReview(): ReactNode {
  const agent = useNode(useCell(reviewedAgent) ?? '', 'agent')
  if (!agent) return null
  return (
    <Contained quiet>
      <Suspense>
        <ReviewDialog key={agent.id} agent={agent} onClose={() => reviewedAgent.set(undefined)} />
      </Suspense>
    </Contained>
  )
}
