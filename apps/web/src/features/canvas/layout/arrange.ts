// Sets pieces beside those that they are wired to, one at a time, each at the nearest spot where no wire runs under a card.
import type { Box } from '@wireroom/graph'
import { findRoom } from '@wireroom/rules'
import type { Point } from '../../../data/frame/canvas-handle.ts'
import { LiveMap } from './board.ts'
import { cornersFor } from './corners.ts'
import { gap, moved, type Piece, pieceOf, type Scene } from './scene.ts'

/** In Canvas units. The first has room for a chip. A crowded group is tried again with the longer ones. */
const wireLengths = [180, 320, 560, 1000, 1800]

/** For a group so tangled that some wire must run under a card. */
const crowdedWireLength = 560

/** Joins pieces into one. Groups that no wire joins fill rows in the order given, about as a screen is shaped. */
export function arrange(scene: Scene, pieces: Piece[]): Piece {
  const groups = groupsOf(scene, pieces).map((group) => arrangeGroup(scene, group))
  const space = groups.every(({ boxes }) => boxes.size === 1) ? gap.row : gap.group
  const width = Math.sqrt(2.5 * groups.reduce((area, { w, h }) => area + (w + space) * (h + space), 0))
  const boxes = new Map<string, Box>()
  let [x, y, bottom] = [0, 0, 0]
  for (const group of groups) {
    if (x > 0 && x + group.w > width) [x, y] = [0, bottom + space]
    for (const [id, box] of group.boxes) boxes.set(id, moved(box, { x, y }))
    x += group.w + space
    bottom = Math.max(bottom, y + group.h)
  }
  return pieceOf(boxes)
}

/** The pieces that wires join. Each group starts at its best wired agent, and goes on by distance from that. */
function groupsOf(scene: Scene, pieces: Piece[]): Piece[][] {
  const owners = new Map(pieces.flatMap((piece) => [...piece.boxes.keys()].map((id) => [id, piece] as const)))
  const facts = new Map(
    pieces.map((piece) => {
      const ids = [...piece.boxes.keys()].sort()
      const wired = ids.flatMap((id) => [...scene.neighbours(id)].flatMap((other) => owners.get(other) ?? []))
      const weight = wired.length + (ids.some((id) => scene.agents.has(id)) ? owners.size ** 2 : 0)
      return [piece, { wired, weight, name: ids[0] ?? '' }]
    }),
  )
  const heaviestFirst = (a: Piece, b: Piece) => {
    const [first, second] = [facts.get(a), facts.get(b)]
    return first && second ? second.weight - first.weight || (first.name < second.name ? -1 : 1) : 0
  }
  function reachedFrom(start: Piece): Piece[] {
    const reached = new Set([start])
    for (const piece of reached)
      for (const next of facts.get(piece)?.wired.sort(heaviestFirst) ?? []) reached.add(next)
    return [...reached]
  }

  const left = new Set(pieces)
  const groups: Piece[][] = []
  for (const piece of left) {
    const [root = piece] = reachedFrom(piece).sort(heaviestFirst)
    const group = reachedFrom(root)
    for (const each of group) left.delete(each)
    groups.push(group)
  }
  return groups
}

function arrangeGroup(scene: Scene, group: Piece[]): Piece {
  for (const wireLength of wireLengths) {
    const liveMap = new LiveMap(scene)
    if (placeAll(liveMap, scene, group, wireLength, 'clear')) return pieceOf(liveMap.boxes)
  }
  const liveMap = new LiveMap(scene)
  placeAll(liveMap, scene, group, crowdedWireLength, 'best')
  return pieceOf(liveMap.boxes)
}

/** With `clear`, it gives up and answers false at the first piece that has no spot without a crossing. */
function placeAll(
  liveMap: LiveMap,
  scene: Scene,
  group: Piece[],
  wireLength: number,
  spots: 'clear' | 'best',
): boolean {
  /** For each card that has been placed, the box of its whole piece. */
  const outlines = new Map<string, Box>()
  // A long chain turns at this distance from its start, so that it does not become one endless row.
  const reach = Math.max(3000, 3 * Math.sqrt(group.reduce((area, { w, h }) => area + w * h, 0)))
  const isFar = ({ x }: Point) => Number(Math.abs(x) > reach)
  for (const piece of group) {
    const size = { w: piece.w, h: piece.h }
    const wires = [...piece.boxes].flatMap(([id, own]) =>
      [...scene.neighbours(id)].sort().flatMap((other) => {
        const [end, outline] = [liveMap.boxes.get(other), outlines.get(other)]
        return end && outline ? { own, end, outline } : []
      }),
    )
    const corners = wires.length > 0 ? cornersFor(piece, wires, wireLength) : [{ x: 0, y: 0 }]
    corners.sort((a, b) => isFar(a) - isFar(b))
    const corner = liveMap.bestCorner(piece, corners, spots === 'clear' ? 1 : Infinity)
    if (!corner && spots === 'clear') return false
    const recent = () => [...outlines.values()].slice(-100)
    const { x, y } = corner ?? findRoom(size, recent(), (area) => liveMap.obstacle(area))
    liveMap.add(piece.boxes, { x, y })
    for (const id of piece.boxes.keys()) outlines.set(id, { x, y, ...size })
  }
  return true
}
