import type { NodeId } from '@wireroom/graph'
import { applyBatch } from '@wireroom/protocol'
import type { Effect } from '@wireroom/rules'
import { toastRefusal } from '../../ui/controls/overlays/toast.ts'
import type { Live } from '../live/live.ts'
import type { Replica } from './replica.ts'

/**
 * Undo and redo write only the document, and a Specification's label is also the title in its file. So they
 * ask for the rename again, as this person. The runner cannot follow the label by itself: an update does not
 * say who made it, so no rule could be checked, and nobody could be told that the file refused.
 *
 * Give the result the effects of each batch that the runner has applied for this person.
 */
export function followSpecTitles(
  { graph, history }: Replica,
  live: Live,
): (effects: readonly Effect[]) => void {
  /** The Specifications that this person renamed, with each one's latest label. */
  const titles = new Map<NodeId, string>()
  graph.subscribe(({ nodes, origin }) => {
    for (const node of nodes) {
      const label = graph.node(node)?.label
      if (label === undefined || (titles.get(node) ?? label) === label) continue
      titles.set(node, label)
      if (origin !== history) continue
      void live.call(applyBatch, { ops: [{ op: 'rename', node, label }] }).then(toastRefusal)
    }
  })
  return (effects) => {
    for (const effect of effects) if (effect.type === 'retitle_spec') titles.set(effect.node, effect.title)
  }
}
