import { type NodeId, randomId } from '@wireroom/graph'
import type { Action, Refusal } from '@wireroom/rules'
import type { ToolResult } from './tool.ts'

export type Outcome = ToolResult | Refusal

/** A call that outlasted its time, or the rest of a long result. */
export interface Held {
  /** What the agent must still be allowed when it collects the outcome. */
  action: Action
  outcome: Promise<Outcome>
  collected?(): void
}

const keptMs = 30 * 60_000
const settledKeptPerAgent = 32

export class Handles {
  readonly #held = new Map<string, Held & { agent: NodeId; settled: boolean }>()

  add(agent: NodeId, held: Held): string {
    const handle = randomId()
    const entry = { ...held, agent, settled: false }
    this.#held.set(handle, entry)
    void held.outcome.then(() => {
      entry.settled = true
      const older = [...this.#held].filter(
        ([id, each]) => each.agent === agent && each.settled && id !== handle,
      )
      for (const [id] of older.slice(0, -settledKeptPerAgent)) this.#held.delete(id)
      setTimeout(() => this.#held.delete(handle), keptMs).unref()
    })
    return handle
  }

  get(agent: NodeId, handle: string): Held | undefined {
    const held = this.#held.get(handle)
    return held?.agent === agent ? held : undefined
  }
}
