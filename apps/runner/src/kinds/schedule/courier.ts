import type { CanvasNode, Kind } from '@wireroom/graph'
import type { Attempt } from '@wireroom/protocol'
import type { Refusal } from '@wireroom/rules'

export type Ending = Pick<Attempt, 'outcome' | 'detail' | 'exitCode' | 'output'>

/** One attempt, on its way to the target. */
export interface Delivery {
  schedule: CanvasNode<'schedule'>
  target: CanvasNode
  /** An agent set the Schedule up, so the target's message hold applies. */
  fromAgent: boolean
  /** Aborts when the attempt has ended, whatever ended it. */
  signal: AbortSignal
  /** Checks the delivery again behind a fresh barrier. Use it after any wait, just before the effect. */
  recheck(): Promise<Refusal | undefined>
  waits(why: string | undefined): void
  /** Call it as the payload goes in. */
  delivered(): void
  /** The payload is in, and its target waits for a person. `delivered` says that it has gone on. */
  needsPerson(why: string | undefined): void
}

/** Delivers to one kind of target, and follows what comes of it. A refusal means that nothing was delivered. */
export type Courier = (delivery: Delivery) => Promise<Ending | Refusal>

export type Couriers = Partial<Record<Kind, Courier>>
