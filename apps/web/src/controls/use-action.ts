import { isRefusal, type Refusal } from '@wireroom/rules'
import { useState } from 'react'

/** A call that a button makes. Its refusal is kept to be shown in place, since a dialog covers the toasts. */
export function useAction() {
  const [busy, setBusy] = useState(false)
  const [problem, setProblem] = useState<string>()

  async function run<Result>(call: () => Promise<Result | Refusal>, onDone?: (result: Result) => void) {
    if (busy) return
    setBusy(true)
    const outcome = await call()
    setBusy(false)
    setProblem(isRefusal(outcome) ? outcome.message : undefined)
    if (!isRefusal(outcome)) onDone?.(outcome)
  }
  return { busy, problem, run }
}
