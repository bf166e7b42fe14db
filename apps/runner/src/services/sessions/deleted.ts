import type { NodeId } from '@wireroom/graph'
import type { SessionRecords } from './records.ts'

/** All the scrollback that is kept for deleted Nodes. The oldest goes first. */
const mostCharacters = 32_000_000

/** What deleted Nodes leave for an undo. It is held in memory alone, so that nothing of them stays on disk. */
export class DeletedSessions {
  readonly #kept = new Map<NodeId, { scrollback: string; wasStopped: boolean }>()
  #characters = 0

  constructor(private readonly records: SessionRecords) {}

  add(node: NodeId, scrollback = ''): void {
    this.#kept.set(node, { scrollback, wasStopped: this.records.isStopped(node) })
    this.#characters += scrollback.length
    this.records.forget(node)
    for (const oldest of this.#kept.keys()) {
      if (this.#characters <= mostCharacters) break
      this.#drop(oldest)
    }
  }

  /** Does nothing for a Node that was not deleted. */
  restore(node: NodeId): void {
    const kept = this.#kept.get(node)
    if (!kept) return
    this.#drop(node)
    this.records.setStopped(node, kept.wasStopped)
    this.records.restoreHistory(node, kept.scrollback)
  }

  #drop(node: NodeId): void {
    this.#characters -= this.#kept.get(node)?.scrollback.length ?? 0
    this.#kept.delete(node)
  }
}
