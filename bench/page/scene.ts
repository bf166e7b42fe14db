// One Canvas, described so that Wireroom and bare tldraw can both draw it.
import type { Box } from '@wireroom/graph'

export interface SceneNode {
  label: string
  /** A `printer` is an agent whose terminal prints ten lines a second. */
  role: 'agent' | 'note' | 'printer'
  box: Box
}

export interface Scene {
  nodes: SceneNode[]
  wires: [label: string, label: string][]
}

export interface Camera {
  x: number
  y: number
  z: number
}

export const viewport = { width: 1440, height: 900 }

/** The height of Wireroom's top bar. The peer leaves as much empty, so that both show the same area. */
export const topBar = 44

/** Rows of agents and of notes in turn, all wired into one component, with a block of printers in the middle. */
export function grid(
  size: [columns: number, rows: number],
  printers: [columns: number, rows: number],
): Scene {
  const scene: Scene = { nodes: [], wires: [] }
  const labelAt = (column: number, row: number) => `Node ${column}.${row}`
  const isCentral = (place: number, axis: 0 | 1) => {
    const first = Math.floor((size[axis] - printers[axis]) / 2)
    return place >= first && place < first + printers[axis]
  }
  for (let row = 0; row < size[1]; row++) {
    for (let column = 0; column < size[0]; column++) {
      const label = labelAt(column, row)
      const role = isCentral(column, 0) && isCentral(row, 1) ? 'printer' : row % 2 ? 'note' : 'agent'
      scene.nodes.push({ label, role, box: { x: column * 560, y: row * 420, w: 480, h: 320 } })
      if (row > 0) scene.wires.push([labelAt(column, row - 1), label])
      else if (column > 0) scene.wires.push([labelAt(column - 1, row), label])
    }
  }
  return scene
}

export const printersOf = ({ nodes }: Scene) => nodes.filter(({ role }) => role === 'printer')

/** Has the printers in the middle of the screen. */
export function cameraOn(scene: Scene, z: number): Camera {
  const boxes = printersOf(scene).map(({ box }) => box)
  const mean = (of: (box: Box) => number) => boxes.reduce((sum, box) => sum + of(box), 0) / boxes.length
  return {
    x: viewport.width / 2 / z - mean(({ x, w }) => x + w / 2),
    y: (viewport.height - topBar) / 2 / z - mean(({ y, h }) => y + h / 2),
    z,
  }
}

/** Where on the screen the first printer can be picked up: on its header, past its icon. */
export function gripIn(scene: Scene, { x, y, z }: Camera): { x: number; y: number; label: string } {
  const [printer] = printersOf(scene)
  if (!printer) throw new Error('The scene has no printer.')
  return { x: (printer.box.x + 60 + x) * z, y: topBar + (printer.box.y + 20 + y) * z, label: printer.label }
}
