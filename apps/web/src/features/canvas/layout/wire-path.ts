import type { Box } from '@wireroom/graph'
import { type Curve, curveBetween, pointOn } from '../wires/curve.ts'

/** In Canvas units: the least room between a wire and a card that it passes. */
const clearance = 12

/** Where the wire between two cards is drawn. */
export class WirePath {
  readonly #curve: Curve

  constructor(a: Box, b: Box) {
    this.#curve = curveBetween(a, b)
  }

  /** Whether it runs under the box, or all but does. */
  passes(box: Box): boolean {
    return this.#partPasses(box, 0, 1)
  }

  /** A wire never turns back, so each part lies in the rectangle between its ends, and can be halved until that is clear. */
  #partPasses(box: Box, from: number, to: number): boolean {
    const start = from === 0 ? this.#curve[0] : pointOn(this.#curve, from)
    const end = to === 1 ? this.#curve[3] : pointOn(this.#curve, to)
    const isClear =
      Math.max(start.x, end.x) + clearance < box.x ||
      Math.min(start.x, end.x) - clearance > box.x + box.w ||
      Math.max(start.y, end.y) + clearance < box.y ||
      Math.min(start.y, end.y) - clearance > box.y + box.h
    if (isClear) return false
    if (Math.min(Math.abs(end.x - start.x), Math.abs(end.y - start.y)) < clearance) return true
    const middle = (from + to) / 2
    return this.#partPasses(box, from, middle) || this.#partPasses(box, middle, to)
  }
}
