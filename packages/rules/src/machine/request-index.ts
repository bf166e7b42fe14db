import { type Graph, type NodeId, parseSlot } from '@wireroom/graph'
import { type MachineRequest, requestersNear, requestsOf } from './requests.ts'

export interface RequestChange {
  /** The Nodes whose requests were read again. The two lists hold only theirs. */
  nodes: ReadonlySet<NodeId>
  before: MachineRequest[]
  after: MachineRequest[]
  origin: unknown
}

/** The document's requests, kept up to date. */
export class RequestIndex {
  readonly #requests = new Map<NodeId, MachineRequest[]>()
  /** A move leaves a Node the same `config` object, and changes no request. */
  readonly #configs = new WeakSet<object>()

  /** `onChange` runs inside Yjs, and must not throw. */
  constructor(
    private readonly graph: Graph,
    onChange: (change: RequestChange) => void,
  ) {
    for (const id of graph.nodes.keys()) this.#read(id)
    graph.subscribe(({ nodes: touched, connections, origin }) => {
      const changed = [...touched].filter((id) => !this.#configs.has(graph.node(id)?.config ?? {}))
      const ends = [...connections].map(parseSlot).flatMap(({ first, second }) => [first, second])
      const nodes = requestersNear(graph, new Set([...changed, ...ends]))
      const before = [...nodes].flatMap((id) => this.of(id))
      const after = [...nodes].flatMap((id) => this.#read(id))
      if (before.length + after.length > 0) onChange({ nodes, before, after, origin })
    })
  }

  of(id: NodeId): readonly MachineRequest[] {
    return this.#requests.get(id) ?? []
  }

  all(): MachineRequest[] {
    return [...this.#requests.values()].flat()
  }

  #read(id: NodeId): MachineRequest[] {
    const [node, requests] = [this.graph.node(id), requestsOf(this.graph, id)]
    if (node) this.#configs.add(node.config)
    if (requests.length > 0) this.#requests.set(id, requests)
    else this.#requests.delete(id)
    return requests
  }
}
