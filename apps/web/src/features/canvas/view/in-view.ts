// What the camera shows, worked out once for all cards and wires. If each asked tldraw itself, every frame of a
// pan or a drag would visit a signal for each of them.
import { useSyncExternalStore } from 'react'
import { type Editor, react, type TLShapeId } from 'tldraw'
import { Cell } from '../../../ui/state/cell.ts'
import { inMotion } from '../../../ui/state/motion.ts'
import { useCell } from '../../../ui/state/use-cell.ts'
import { isReadable } from '../state.ts'

/** Undefined until the camera is in its place. */
const offScreen = new Cell<ReadonlySet<TLShapeId> | undefined>(undefined)
const readable = new Cell(false)

const drags = ['select.translating', 'select.resizing']

export function watchSight(editor: Editor): () => void {
  let settling = 0
  // Taking a card down costs as much as putting it up, and it may be about to return. So that waits for rest.
  const cull = (): void => {
    const [before, now] = [offScreen.get(), editor.getCulledShapes()]
    offScreen.set(before && inMotion.get() ? new Set([...now].filter((shape) => before.has(shape))) : now)
  }
  const stops = [
    react('what is off screen', cull),
    inMotion.subscribe(cull),
    react('whether cards can be read', () => readable.set(isReadable(editor))),
    react('whether things move', () => {
      cancelAnimationFrame(settling)
      const moves = editor.getCameraState() === 'moving' || editor.isInAny(...drags)
      if (moves) return inMotion.set(true)
      // tldraw takes one slow frame for the end of a pan. All that waits would then make the next one slower.
      settling = requestAnimationFrame(() => {
        settling = requestAnimationFrame(() => inMotion.set(false))
      })
    }),
  ]
  return () => {
    for (const stop of stops) stop()
    cancelAnimationFrame(settling)
    offScreen.set(undefined)
    inMotion.set(false)
  }
}

export function useOnScreen(shape: TLShapeId): boolean {
  return useSyncExternalStore(offScreen.subscribe, () => offScreen.get()?.has(shape) === false)
}

export const useReadable = (): boolean => useCell(readable)
