import { type NodeId, randomId } from '@wireroom/graph'
import type { Action, Refusal } from '@wireroom/rules'
import type { ToolResult } from './tool.ts'

export type Outcome = ToolResult | Refusal

/** A call that outlasted its time, or the rest of a long result. */
export interface Held {
  /** What the agent must still be allowed when it collects the outcome. */
  action: Action
  outcome: Promise<Outcome>
  collected?(): Outcome | undefined
}

export const keptMs = 30 * 60_000
export const settledKeptPerAgent = 32

export class Handles {
  readonly #held = new Map<string, Held & { agent: NodeId; expiry?: NodeJS.Timeout }>()

  add(agent: NodeId, held: Held): string {
    const handle = randomId()
    this.#held.set(handle, { ...held, agent })
    void held.outcome.then(() => {
      const older = [...this.#held].filter(([, each]) => each.agent === agent && each.expiry)
      for (const [id] of older.slice(0, -settledKeptPerAgent)) this.#forget(id)
      const expiry = setTimeout(() => this.#forget(handle), keptMs).unref()
      this.#held.set(handle, { ...held, agent, expiry })
    })
    return handle
  }

  get(agent: NodeId, handle: string): Held | undefined {
    const held = this.#held.get(handle)
    return held?.agent === agent ? held : undefined
  }

  /** The timer goes too, since it would keep the result in memory. */
  #forget(handle: string): void {
    clearTimeout(this.#held.get(handle)?.expiry)
    this.#held.delete(handle)
  }
}
