import { isRefusal, type Refusal } from '@wireroom/rules'
import { useState } from 'react'

interface Action {
  busy: boolean
  /** Whether the last call worked. A form that leaves the page then stays busy until the page has gone. */
  done: boolean
  problem: string | undefined
  /** Does nothing while an earlier call is under way. */
  run<Result>(call: () => Promise<Result | Refusal>, onDone?: (result: Result) => void): Promise<void>
}

/** A call that a button makes. Its refusal is kept to be shown in place, since a dialog covers the toasts. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false)
  const [done, setDone] = useState(false)
  const [problem, setProblem] = useState<string>()

  async function run<Result>(call: () => Promise<Result | Refusal>, onDone?: (result: Result) => void) {
    if (busy) return
    setBusy(true)
    const outcome = await call()
    setBusy(false)
    setDone(!isRefusal(outcome))
    setProblem(isRefusal(outcome) ? outcome.message : undefined)
    if (!isRefusal(outcome)) onDone?.(outcome)
  }
  return { busy, done, problem, run }
}
