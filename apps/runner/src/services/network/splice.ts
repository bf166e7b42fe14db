import type { Duplex } from 'node:stream'

/** Carries bytes both ways. One side may go on sending after the other has finished, as ssh and git do. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.allowHalfOpen = true
    from.on('error', () => to.destroy()).on('close', () => (from.readableEnded ? to.end() : to.destroy()))
    if (from.destroyed) to.destroy()
    from.pipe(to)
  }
}
