import { Cell } from '../../ui/state/cell.ts'

export type SaveState = 'connecting' | 'saved' | 'saving' | 'offline'

/** Knows which of this page's edits are on the server's disk, by keeping one barrier at a time in flight. */
export class SaveTracker {
  readonly state = new Cell<SaveState>('connecting')
  #edits = 0
  #confirmed = 0
  #inFlight = false
  #waiting: { edits: number; resolve(saved: boolean): void }[] = []
  #online = false

  constructor(private readonly sendBarrier: (barrier: number) => void) {}

  edited(): void {
    this.#edits++
    if (this.#online) this.state.set('saving')
    this.#ask()
  }

  /**
   * The page has the server's state, but may not yet have been asked for its own. Barrier 0 confirms
   * nothing: it only waits for that exchange, so that the next one covers the edits made offline.
   */
  synced(): void {
    this.#online = true
    this.#edits++
    this.#inFlight = true
    this.state.set('saving')
    this.sendBarrier(0)
  }

  answered(barrier: number): void {
    this.#inFlight = false
    this.#confirmed = Math.max(this.#confirmed, barrier)
    while (this.#waiting[0] && this.#waiting[0].edits <= this.#confirmed) this.#waiting.shift()?.resolve(true)
    if (this.#confirmed === this.#edits) this.state.set('saved')
    else this.#ask()
  }

  dropped(): void {
    this.#online = false
    this.state.set('offline')
    for (const { resolve } of this.#waiting.splice(0)) resolve(false)
  }

  /** True once the edits made so far are saved, and false when offline. Callers resume in the order they asked. */
  saved(): Promise<boolean> {
    const state = this.state.get()
    if (state === 'saved' || state === 'offline') return Promise.resolve(state === 'saved')
    return new Promise((resolve) => this.#waiting.push({ edits: Math.max(1, this.#edits), resolve }))
  }

  #ask(): void {
    if (this.#inFlight || !this.#online) return
    this.#inFlight = true
    this.sendBarrier(this.#edits)
  }
}
