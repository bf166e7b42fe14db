import type { CanvasNode, Graph } from '@wireroom/graph'

/** What is offered for an agent's uncommitted work: the title of its Specification, if it has just one. */
export function suggestCommitMessage(graph: Graph, agent: CanvasNode): string {
  const [spec, another] = graph.ofKind('spec').filter(({ id }) => graph.neighbours(agent.id).has(id))
  return spec && !another ? spec.label : `Work by ${agent.label}`
}
