import type { NodeId } from '../id.ts'
import { Multimap } from './multimap.ts'

/**
 * Connected components, kept up to date edge by edge. "Does A reach B?" is two look-ups, and a change costs
 * no more than the smaller of the two sides that it joins or parts.
 */
export class Components {
  readonly #edges = new Multimap<NodeId, NodeId>()
  /** Members of one component share one set. A Node with no edge has no entry. */
  readonly #componentOf = new Map<NodeId, Set<NodeId>>()

  neighbours(id: NodeId): ReadonlySet<NodeId> {
    return this.#edges.get(id)
  }

  members(id: NodeId): ReadonlySet<NodeId> {
    return this.#component(id)
  }

  /** The same value for all members of one component, until the next change. */
  identityOf(id: NodeId): unknown {
    return this.#componentOf.get(id) ?? id
  }

  together(a: NodeId, b: NodeId): boolean {
    return a === b || (this.#componentOf.get(a)?.has(b) ?? false)
  }

  join(a: NodeId, b: NodeId): void {
    this.#setEdge(a, b, true)
    if (this.together(a, b)) return
    const [ofA, ofB] = [this.#component(a), this.#component(b)]
    const [larger, smaller] = ofA.size >= ofB.size ? [ofA, ofB] : [ofB, ofA]
    for (const id of [...smaller, a, b]) this.#componentOf.set(id, larger.add(id))
  }

  part(a: NodeId, b: NodeId): void {
    if (!this.neighbours(a).has(b)) return
    this.#setEdge(a, b, false)
    const whole = this.#component(a)
    const island = this.#smallerSide(a, b)
    for (const id of island ?? []) {
      whole.delete(id)
      if (island) this.#componentOf.set(id, island)
    }
    for (const id of [a, b]) if (this.neighbours(id).size === 0) this.#componentOf.delete(id)
  }

  /** Searches from both ends in turn, an edge at a time. Undefined when the searches meet. */
  #smallerSide(a: NodeId, b: NodeId): Set<NodeId> | undefined {
    let [mine, theirs] = [this.#search(a), this.#search(b)]
    for (;;) {
      const step = mine.steps.next()
      if (step.done) return mine.seen
      if (theirs.seen.has(step.value)) return undefined
      ;[mine, theirs] = [theirs, mine]
    }
  }

  #search(start: NodeId): { seen: Set<NodeId>; steps: Iterator<NodeId> } {
    const seen = new Set([start])
    const edges = this.#edges
    function* walk() {
      for (const id of seen) {
        for (const next of edges.get(id)) {
          seen.add(next)
          yield next
        }
      }
    }
    return { seen, steps: walk() }
  }

  #component(id: NodeId): Set<NodeId> {
    return this.#componentOf.get(id) ?? new Set([id])
  }

  #setEdge(a: NodeId, b: NodeId, present: boolean): void {
    this.#edges.toggle(a, b, present)
    this.#edges.toggle(b, a, present)
  }
}
