import { applyBatch } from '@wireroom/protocol'
import {
  type BatchResult,
  isRefusal,
  needsRunner,
  type Operation,
  type Person,
  planBatch,
  type Refusal,
} from '@wireroom/rules'
import { toastRefusal } from '../controls/toast.ts'
import type { Live } from '../live/live.ts'
import type { Replica } from './replica.ts'

/**
 * Applies a batch as this person, and shows a refusal as a toast. Unless it writes files, it has been applied
 * by the time the call returns. Consecutive edits with the same `gesture` are undone together.
 */
export type Edit = (ops: readonly Operation[], gesture?: unknown) => Promise<BatchResult | Refusal>

export function createEdit(replica: Replica, live: Live, me: Person): Edit {
  return async (ops, gesture) => {
    const plan = planBatch(replica.graph, me, ops)
    if (isRefusal(plan)) return toastRefusal(plan)
    if (!needsRunner(plan)) {
      replica.history.apply(plan.changes, gesture)
      return plan.result
    }
    const result = await live.call(applyBatch, { ops: [...ops] })
    // The answer travels on another socket than the edit, and can overtake it.
    if (!isRefusal(result)) await replica.catchUp()
    return toastRefusal(result)
  }
}
