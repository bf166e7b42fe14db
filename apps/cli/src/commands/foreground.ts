// The life of a command that keeps running: `up`, `sync` and `runner`.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

export interface Life {
  /** Aborted by a signal, or by `end`. */
  signal: AbortSignal
  end(): void
  /** Steps run last to first, however the command ends. */
  onStop(step: () => unknown): void
}

/** Runs until `run` settles or a signal comes. */
export async function inForeground(run: (life: Life) => Promise<unknown>): Promise<void> {
  const stopping = new AbortController()
  const end = () => stopping.abort()
  const steps: (() => unknown)[] = []
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end)
  try {
    const life: Life = { signal: stopping.signal, end, onStop: (step) => steps.unshift(step) }
    await Promise.race([once(stopping.signal, 'abort'), run(life)])
  } finally {
    for (const step of steps) await step()
    // Lets the answer to `wireroom stop` leave first.
    await sleep(0)
  }
}
