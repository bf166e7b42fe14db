import type { NodeId } from '@wireroom/graph'
import { nameOf } from '../actor.ts'
import { type Refusal, refuseAgent } from '../refusal.ts'
import type { BatchContext } from './context.ts'

/**
 * An agent that does not pass reach on keeps its neighbours apart, so it must not wire them together, directly or
 * through Nodes that it adds. Any other agent's Nodes already reach each other through that agent.
 */
export function checkHandover(
  { agent, graph, draft }: BatchContext,
  a: NodeId,
  b: NodeId,
): Refusal | undefined {
  if (agent === undefined || graph.passesReach(agent) || a === agent || b === agent) return undefined

  /** The Nodes from before the batch that a wire at this end leads to. */
  function existingAt(end: NodeId): NodeId[] {
    const found = new Set([end])
    for (const id of found) {
      for (const wire of draft.isNew(id) ? draft.connectionsOf(id) : []) found.add(wire.a).add(wire.b)
    }
    return [...found].filter((id) => id !== agent && !draft.isNew(id))
  }

  const others = existingAt(b)
  for (const one of existingAt(a)) {
    const apart = others.find((other) => !graph.reaches(one, other))
    if (apart === undefined) continue
    const names = [one, apart].flatMap((id) => graph.node(id) ?? []).map(nameOf)
    const reason = `You do not pass reach on, so you cannot join ${names.join(' and ')}.`
    return refuseAgent('human_only', reason, 'wire them', agent)
  }
  return undefined
}
