import type { NodeId } from '@wireroom/graph'
import { exposureOf, hasMachineAccess } from '@wireroom/rules'
import { useStatus } from '../../data/workspace/hooks.ts'
import { useGraph, useWorkspace } from '../../data/workspace/workspace.ts'

/** Why this editor may not drive the Node, as in "runs with no sandbox". Nothing if they may, or are a viewer. */
export function useExposure(id: NodeId): string | undefined {
  const { me, canEdit } = useWorkspace()
  const isLimited = canEdit && !hasMachineAccess(me)
  const runsOutside = useStatus(id)?.sandbox?.inside === false
  const exposure = useGraph((graph) => {
    const node = isLimited ? graph.node(id) : undefined
    return node && exposureOf(graph, node)
  })
  return isLimited && runsOutside ? 'runs with no sandbox' : exposure
}
