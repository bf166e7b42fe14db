import { EventEmitter } from 'node:events'
import { type CanvasNode, type Graph, type Kind, type NodeId, pathOf, worktreeOf } from '@wireroom/graph'

/** What is behind a Node at one moment, such as a file, a server or a page. */
export interface Target {
  /** For people, so it holds no credential. Empty if the Node's label says it all. */
  name: string
  /** Differs whenever the target does. It is never shown. */
  key: string
}

/** What a kind knows of its target, beyond the Node's path and checkout. */
type Locator<K extends Kind> = (node: CanvasNode<K>, operation: string) => Partial<Target> | undefined

/** A Node keeps its id when it is pointed elsewhere, so an approval is tied to its target instead. */
export class Targets {
  readonly #locators = new Map<Kind, Locator<Kind>>()
  readonly #changes = new EventEmitter().setMaxListeners(0)

  constructor(graph: Graph) {
    graph.subscribe(({ nodes }) => {
      for (const id of nodes) this.mayHaveChanged(id)
    })
  }

  locate<K extends Kind>(kind: K, locator: Locator<K>): void {
    this.#locators.set(kind, locator as Locator<Kind>)
  }

  of(node: CanvasNode, operation: string): Target {
    const own = this.#locators.get(node.kind)?.(node, operation)
    const path = own?.name ?? pathOf(node)
    const worktree = worktreeOf(node)
    const name = [path, worktree && `in the worktree ${worktree}`].filter(Boolean).join(' ')
    return { name, key: JSON.stringify([path, worktree, own?.key]) }
  }

  /** For a change that the graph does not show. */
  mayHaveChanged(id: NodeId): void {
    // By then, whatever else follows the graph has caught up.
    if (this.#changes.listenerCount(id) > 0) queueMicrotask(() => this.#changes.emit(id))
  }

  /** Answers with the way to stop watching. */
  watch(id: NodeId, listener: () => void): () => void {
    this.#changes.on(id, listener)
    return () => this.#changes.off(id, listener)
  }
}
