import { isRefusal } from '@wireroom/rules'
import { toast } from 'sonner'

export { toast }

/** Shows the outcome if it is a refusal, and hands it on: `live.call(...).then(toastRefusal)`. */
export function toastRefusal<T>(outcome: T): T {
  // The same refusal, met again and again during a drag, stays one toast.
  if (isRefusal(outcome)) toast.error(outcome.message, { id: outcome.message })
  return outcome
}
