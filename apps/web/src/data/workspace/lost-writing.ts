import type { Graph } from '@wireroom/graph'
import type { Transaction } from 'yjs'
import type { LostEdit } from './lost-edits.ts'
import { type UnsentWriting, unsentWriting } from './unsent-edits.ts'
import type { Marks } from './unsent-marks.ts'

/**
 * Reports writing that had not reached the server when someone else's edit did away with its place. Yjs drops it
 * without a trace, so it is read just before each such edit is applied. `marks` is read anew each time.
 */
export function watchLostWriting(graph: Graph, marks: Marks, onLost: (edits: LostEdit[]) => void): void {
  const before = new WeakMap<Transaction, UnsentWriting[]>()
  graph.doc.on('beforeTransaction', (transaction) => {
    if (!transaction.local) before.set(transaction, unsentWriting(graph, marks))
  })
  graph.doc.on('afterTransaction', (transaction) => {
    const lost = (before.get(transaction) ?? []).filter(
      ({ node, holder }) => holder.deleted || !graph.boxes.has(node),
    )
    if (lost.length === 0) return
    onLost(
      lost.map(({ node, what, text }) => ({
        what,
        text,
        why: graph.boxes.has(node) ? 'replaced' : 'deleted',
      })),
    )
  })
}
