import type { Box, Graph, NodeId } from '@wireroom/graph'
import type { Op } from '../batch/operations.ts'

/** In Canvas units. A column's gap has room for a chip. */
const gap = { row: 60, column: 180, group: 260 }
const tallestColumn = 2400

interface Group {
  boxes: Map<NodeId, Box>
  w: number
  h: number
}

/** The moves that set wired Nodes side by side, with nothing overlapping. Sizes stay as they are. */
export function tidy(graph: Graph): Op<'place'>[] {
  const cards = [...graph.nodes.values(), ...graph.placeholders.values()]
  const boxes = new Map(cards.map(({ id, box }) => [id, box]))
  const weight = ({ id, kind }: (typeof cards)[number]) =>
    kind === 'agent' ? graph.neighbours(id).size + 1 : 0
  const left = new Map(boxes)
  const groups = cards
    .sort((a, b) => weight(b) - weight(a) || (a.id < b.id ? -1 : 1))
    .flatMap(({ id }) => (left.has(id) ? arrange(graph, id, left) : []))

  // Groups fill rows about as a screen is shaped, from the corner where the Canvas began.
  const area = groups.reduce((sum, { w, h }) => sum + (w + gap.group) * (h + gap.group), 0)
  const width = Math.sqrt(area * 2)
  const start = (axis: 'x' | 'y') => cards.reduce((least, { box }) => Math.min(least, box[axis]), Infinity)
  const origin = { x: start('x'), y: start('y') }
  const moves: Op<'place'>[] = []
  let [x, y, bottom] = [0, 0, 0]
  for (const group of groups) {
    if (x > 0 && x + group.w > width) [x, y] = [0, bottom + gap.group]
    for (const [node, box] of group.boxes) {
      const to = { x: origin.x + x + box.x, y: origin.y + y + box.y }
      const from = boxes.get(node)
      if (from?.x !== to.x || from.y !== to.y) moves.push({ op: 'place', node, box: to })
    }
    x += group.w + gap.group
    bottom = Math.max(bottom, y + group.h)
  }
  return moves
}

/** Puts the root's reach in columns, by the number of wires from it, and takes those Nodes out of `left`. */
function arrange(graph: Graph, root: NodeId, left: Map<NodeId, Box>): Group {
  const group: Group = { boxes: new Map(), w: -gap.column, h: 0 }
  for (let ring = [root]; ring.length > 0; ) {
    let [x, y] = [group.w + gap.column, 0]
    for (const id of ring) {
      const box = left.get(id)
      if (!box) continue
      left.delete(id)
      if (y > 0 && y + box.h > tallestColumn) [x, y] = [group.w + gap.column, 0]
      group.boxes.set(id, { ...box, x, y })
      group.w = Math.max(group.w, x + box.w)
      group.h = Math.max(group.h, y + box.h)
      y += box.h + gap.row
    }
    ring = [...new Set(ring.flatMap((id) => [...graph.neighbours(id)].sort()))].filter((id) => left.has(id))
  }
  return group
}
