import { edgeRoom } from '../../../ui/controls/overlays/overlay.ts'

interface Size {
  w: number
  h: number
}

const gap = 14

/** How far from a pointer in `view` a box goes: to its lower right, or to the other side where that has no room. */
export function offsetBeside(
  pointer: { x: number; y: number },
  box: Size,
  view: Size,
): { x: number; y: number } {
  const along = (at: number, length: number, first: number, last: number) => {
    const start = at + gap + length <= last ? at + gap : at - gap - length
    return Math.max(first, Math.min(start, last - length)) - at
  }
  return {
    x: along(pointer.x, box.w, edgeRoom.left, view.w - edgeRoom.right),
    y: along(pointer.y, box.h, edgeRoom.top, view.h - edgeRoom.bottom),
  }
}
