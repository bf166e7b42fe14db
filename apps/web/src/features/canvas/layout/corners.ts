import type { Box } from '@wireroom/graph'
import type { Point } from '../../../data/frame/canvas-handle.ts'
import { curveBetween } from '../wires/curve.ts'
import { around, gap, moved, type Piece } from './scene.ts'

/** A wire from a card of the piece, at `own` within it, to a placed card at `end`, whose piece covers `outline`. */
interface Wire {
  own: Box
  end: Box
  outline: Box
}

interface Corner extends Point {
  cost: number
}

/** What a corner costs before its wires are counted, so that a team reads from left to right. */
const sideCosts = { right: 0, left: 120, below: 240, above: 300 }

/** The corners to try for a piece, the best first. */
export function cornersFor(piece: Piece, wires: Wire[], wireLength: number): Point[] {
  const nearest = wires.slice(0, 3)
  // What several cards share looks best midway between them.
  const midway = nearest.slice(1, 2).flatMap(({ own }) => {
    const end = around(nearest.map((wire) => wire.end))
    const outline = around(nearest.map((wire) => wire.outline))
    return cornersAround(piece, { own, end, outline }, { x: wireLength, y: wireLength }, 0)
  })
  const rings = nearest.flatMap((wire) =>
    [0, 1, 2].flatMap((ring) => {
      const x = wireLength + ring * (wire.own.w + gap.row)
      const y = wireLength + ring * (wire.own.h + gap.row)
      return cornersAround(piece, wire, { x, y }, 12)
    }),
  )
  return [midway, rings].flatMap((corners) => byWireLengths(corners, wires, wireLength))
}

/** On each side of the outline, `away` from it: in line with the wire's end, and up to `steps` half cards to either side. */
function cornersAround({ w, h }: Piece, { own, end, outline }: Wire, away: Point, steps: number): Corner[] {
  const inLine = { x: end.x + (end.w - own.w) / 2 - own.x, y: end.y + (end.h - own.h) / 2 - own.y }
  function slides(size: number, reach: number): number[] {
    const step = (size + gap.row) / 2
    const count = Math.min(steps, Math.ceil(reach / step))
    return Array.from({ length: 2 * count + 1 }, (_, index) => (count - index) * step)
  }
  return [
    ...slides(own.h, outline.h + away.y).flatMap((by) => [
      { x: outline.x + outline.w + away.x, y: inLine.y + by, cost: sideCosts.right },
      { x: outline.x - w - away.x, y: inLine.y + by, cost: sideCosts.left },
    ]),
    ...slides(own.w, outline.w + away.x).flatMap((by) => [
      { x: inLine.x + by, y: outline.y + outline.h + away.y, cost: sideCosts.below },
      { x: inLine.x + by, y: outline.y - h - away.y, cost: sideCosts.above },
    ]),
  ]
}

/** Those whose wires are short and alike come first. One that would make a wire too short is left out. */
function byWireLengths(corners: Corner[], wires: Wire[], shortest: number): Point[] {
  for (const corner of corners) {
    for (const { own, end } of wires) {
      const [from, , , to] = curveBetween(moved(own, corner), end)
      const length = Math.hypot(to.x - from.x, to.y - from.y)
      corner.cost += Math.round(length) < shortest ? Infinity : length ** 2 / shortest
    }
  }
  return corners
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost)
    .map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }))
}
