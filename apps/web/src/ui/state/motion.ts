// Drawing a terminal or a whole card takes milliseconds, and a screen of them at once drops frames.
// So while the person pans, zooms or drags, such work takes turns.
import { Cell } from './cell.ts'

const turnMs = 50

export const inMotion = new Cell(false)

const waiting = new Set<() => void>()
let frame = 0
let lastTurn = 0

/** Runs `work` at once, or during motion after all that asked before it. Returns how to withdraw it. */
export function inTurn(work: () => void): () => void {
  if (inMotion.get()) waiting.add(work)
  else work()
  return () => void waiting.delete(work)
}

function giveTurn(): void {
  const [first] = waiting
  if (first && waiting.delete(first)) first()
}

// Not a timer, which would give several turns within one slow frame, and so make the next slower still.
function onFrame(now: number): void {
  frame = requestAnimationFrame(onFrame)
  if (now - lastTurn < turnMs) return
  lastTurn = now
  giveTurn()
}

inMotion.subscribe(() => {
  cancelAnimationFrame(frame)
  if (inMotion.get()) frame = requestAnimationFrame(onFrame)
  else while (waiting.size > 0) giveTurn()
})
