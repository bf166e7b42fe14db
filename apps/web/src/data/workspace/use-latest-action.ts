import type { NodeId } from '@wireroom/graph'
import type { AgentAction } from '@wireroom/protocol'
import { useSelection } from '../../ui/state/use-cell.ts'
import { useWorkspace } from './workspace.ts'

/** What the agent did last, with a line that can stand alone. */
export function useLatestAction(agent: NodeId): (AgentAction & { line: string }) | undefined {
  const agentAction = useSelection(useWorkspace().live.latestActions, (agentActions) =>
    agentActions.get(agent),
  )
  if (!agentAction) return undefined
  const { refused, summary } = agentAction
  return {
    ...agentAction,
    line: refused ? `Refused: ${summary}` : summary.replace(/^./, (first) => first.toUpperCase()),
  }
}
