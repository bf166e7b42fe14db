import { type Box, overlaps } from '../box.ts'
import type { NodeId } from '../id.ts'
import { Multimap } from './multimap.ts'

/** In Canvas units: about two cards wide. */
const cellSize = 1024

/** Boxes in a grid of cells, so that finding what lies in an area does not look at the whole Canvas. */
export class BoxIndex {
  readonly #boxes = new Map<NodeId, Box>()
  readonly #cells = new Multimap<number, NodeId>()

  has(id: NodeId): boolean {
    return this.#boxes.has(id)
  }

  set(id: NodeId, box: Box | undefined): void {
    const before = this.#boxes.get(id)
    for (const cell of before ? cellsOf(before) : []) this.#cells.toggle(cell, id, false)
    for (const cell of box ? cellsOf(box) : []) this.#cells.toggle(cell, id, true)
    if (box) this.#boxes.set(id, box)
    else this.#boxes.delete(id)
  }

  /** Some box that overlaps the area, if any does. */
  obstacle(area: Box, ignore?: (id: NodeId) => boolean): Box | undefined {
    for (const cell of cellsOf(area)) {
      for (const id of this.#cells.get(cell)) {
        const box = this.#boxes.get(id)
        if (box && overlaps(box, area) && !ignore?.(id)) return box
      }
    }
    return undefined
  }
}

function cellsOf({ x, y, w, h }: Box): number[] {
  const cells: number[] = []
  for (let column = Math.floor(x / cellSize); column * cellSize < x + w; column++) {
    // Far-apart cells may share a number. That costs one more overlap test, never a wrong answer.
    for (let row = Math.floor(y / cellSize); row * cellSize < y + h; row++) cells.push(column * 4099 + row)
  }
  return cells
}
