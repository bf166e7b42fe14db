import { type Graph, type NodeId, otherEnd, readWires } from '@wireroom/graph'
import { Draft } from '../batch/draft.ts'
import type { Op } from '../batch/operations.ts'
import type { Plan } from '../batch/plan.ts'
import type { AccessGraph } from '../decide/access-graph.ts'
import { takesOneConnection } from '../tables/pairs.ts'

/**
 * The graph as it would be after the planned wire or cut. It copies nothing, and walks only the components that it
 * is asked about, so it holds only until the graph changes.
 */
export function rewired(
  graph: Graph,
  { a, b }: Op<'connect' | 'disconnect'>,
  { changes }: Plan,
): AccessGraph & Pick<Graph, 'reach'> {
  const draft = new Draft(graph)
  for (const change of changes) {
    if (change.type === 'access') draft.setWire(a, b, readWires(Object.values(change.entries))[0])
  }

  function isOverwired(id: NodeId): boolean {
    const kind = graph.node(id)?.kind
    return kind !== undefined && takesOneConnection(kind) && draft.connectionsOf(id).length > 1
  }

  const components = new Map<NodeId, Set<NodeId>>()
  function reach(start: NodeId): ReadonlySet<NodeId> {
    const known = components.get(start)
    if (known) return known
    const component = new Set([start])
    components.set(start, component)
    for (const id of component) {
      if (id !== start && !graph.passesReach(id)) continue
      // A Node that ends reach has a reach of its own, which may span several components.
      if (graph.passesReach(start)) components.set(id, component)
      for (const connection of isOverwired(id) ? [] : draft.connectionsOf(id)) {
        const next = otherEnd(connection, id)
        if (!isOverwired(next)) component.add(next)
      }
    }
    return component
  }

  return {
    reach,
    reaches: (from, to) => reach(from).has(to),
    connection: (one, other) => draft.connection(one, other),
    node: graph.node.bind(graph),
    ofKind: graph.ofKind.bind(graph),
    guardsOf: graph.guardsOf.bind(graph),
    creatorsOf: graph.creatorsOf.bind(graph),
    setting: graph.setting.bind(graph),
    machine: graph.machine,
  }
}
