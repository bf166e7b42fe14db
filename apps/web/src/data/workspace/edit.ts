import { applyBatch } from '@wireroom/protocol'
import {
  type BatchResult,
  hasMachineAccess,
  isRefusal,
  needsRunner,
  type Operation,
  type Person,
  planBatch,
  type Refusal,
  withoutRequest,
} from '@wireroom/rules'
import { toastRefusal } from '../../ui/controls/overlays/toast.ts'
import type { Live } from '../live/live.ts'
import type { GrantSender } from './grants.ts'
import type { Replica } from './replica.ts'
import { followSpecTitles } from './spec-titles.ts'

/**
 * Applies a batch as this person, and shows a refusal as a toast. Unless it writes files, it has been applied
 * by the time the call returns. Consecutive edits with the same `gesture` are undone together.
 */
export type Edit = (ops: readonly Operation[], gesture?: unknown) => Promise<BatchResult | Refusal>

export function createEdit(replica: Replica, live: Live, grants: GrantSender, me: Person): Edit {
  const { graph, history } = replica
  grants.enabled = hasMachineAccess(me)
  const noteTitles = followSpecTitles(replica, live)

  return async (ops, gesture) => {
    const plan = planBatch(graph, me, ops)
    if (isRefusal(plan)) return toastRefusal(plan)
    if (!needsRunner(plan)) {
      grants.during(plan.amendments.map(withoutRequest), () => history.apply(plan.changes, gesture))
      return plan.result
    }
    const remember = history.expect(plan.changes, gesture)
    const result = await live.call(applyBatch, { ops: [...ops] })
    if (isRefusal(result)) return toastRefusal(result)
    // The answer travels on another socket than the edit, and can overtake it.
    await replica.catchUp()
    // New Nodes have other ids than in the page's own plan.
    const planned = new Set(plan.result.nodes.map(({ id }) => id))
    remember(result.nodes.map(({ id }) => id).filter((id) => !planned.has(id)))
    noteTitles(plan.effects)
    return result
  }
}
