import type { Direction, HistoryStep } from '@wireroom/graph'
import { toast } from '../../ui/controls/overlays/toast.ts'
import { workIn } from './in-use.ts'
import type { Workspace } from './workspace.ts'

const offerMs = 10_000
/** The toast that offers an undo. Dismissing no toast in particular would dismiss them all. */
let offer: string | number = 'none'

/** Undoes or redoes the last step, or the given one, and says what it had to leave alone. */
export function travel(workspace: Workspace, direction: Direction, step?: HistoryStep): void {
  const { history, graph } = workspace
  toast.dismiss(offer)
  const outcome = history[direction]({ step, isInUse: (node) => workIn(workspace, node) !== undefined })
  if (outcome === 'overtaken') {
    toast(`Someone has changed that since, so their change was kept and your ${direction} left it alone.`)
  } else if (typeof outcome === 'object') {
    const why = workIn(workspace, outcome.spared) ?? 'has been changed by someone else'
    toast(`“${graph.node(outcome.spared)?.label}” ${why}, so your ${direction} did not delete it.`)
  }
}

/** Makes a change, and then offers to undo it. On a phone there is no other way. */
export function offerUndo(workspace: Workspace, done: string, change: () => unknown): void {
  const before = workspace.history.latest
  change()
  const step = workspace.history.latest
  if (step === before) return
  toast.dismiss(offer)
  offer = toast(done, {
    duration: offerMs,
    action: { label: 'Undo', onClick: () => travel(workspace, 'undo', step) },
  })
}
