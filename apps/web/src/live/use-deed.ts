import type { NodeId } from '@wireroom/graph'
import type { AgentDeed } from '@wireroom/protocol'
import { useWorkspace } from '../document/workspace.ts'
import { useSelection } from '../state/use-cell.ts'

/** What the agent did last, with a line that can stand alone. */
export function useLatestDeed(agent: NodeId): (AgentDeed & { line: string }) | undefined {
  const deed = useSelection(useWorkspace().live.latestDeeds, (deeds) => deeds.get(agent))
  if (!deed) return undefined
  const { refused, summary } = deed
  return {
    ...deed,
    line: refused ? `Refused: ${summary}` : summary.replace(/^./, (first) => first.toUpperCase()),
  }
}
