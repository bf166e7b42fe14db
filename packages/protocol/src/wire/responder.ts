import { isRefusal } from '@wireroom/rules'
import { type FrameType, pack } from './frame.ts'

/** How far a stream may run ahead of its reader. */
export const windowBytes = 256 * 1024

/** The answering end of one channel. */
export class Responder {
  /** Set by a relay, to hand the reader's credit on, or by a source that waits for room. */
  onCredit?: (bytes: number) => void
  /** Set by a relay, to cancel the request that it passed on. */
  onAbort?: () => void
  /** Made on demand: making and aborting one costs more than all else that a key's request does. */
  #aborter: AbortController | undefined
  #isOver = false
  #credit = windowBytes

  constructor(
    private readonly write: (type: FrameType, payload: Uint8Array) => void,
    private readonly forget: () => void,
  ) {}

  /** Aborts when the channel is over: ended, cancelled, or its socket closed. */
  get signal(): AbortSignal {
    this.#aborter ??= new AbortController()
    if (this.#isOver) this.#aborter.abort()
    return this.#aborter.signal
  }

  get isOver(): boolean {
    return this.#isOver
  }

  /** Bytes that may still be sent. Negative once the sender has overdrawn. */
  get credit(): number {
    return this.#credit
  }

  sendPacked(payload: Uint8Array): void {
    if (this.#isOver) return
    this.#credit -= payload.length
    this.write('item', payload)
  }

  /** Ends the channel with a result or a `Refusal`. */
  end(outcome?: unknown): void {
    this.endPacked(pack(isRefusal(outcome) ? outcome.toJSON() : { result: outcome }))
  }

  endPacked(payload: Uint8Array): void {
    if (this.#isOver) return
    this.write('end', payload)
    this.abort()
  }

  addCredit(bytes: number): void {
    this.#credit = Math.min(windowBytes, this.#credit + bytes)
    this.onCredit?.(bytes)
  }

  abort(): void {
    this.#isOver = true
    this.forget()
    this.onAbort?.()
    this.#aborter?.abort()
  }
}
