import { type Box, BoxIndex, overlaps } from '@wireroom/graph'
import type { Point } from '../../../data/frame/canvas-handle.ts'
import { moved, type Piece, padded, type Scene } from './scene.ts'
import { WirePath } from './wire-path.ts'

/** In Canvas units: the least room between two boxes. */
const clearance = 40

/** What has been placed so far, and where its wires run. */
export class LiveMap {
  readonly boxes = new Map<string, Box>()
  readonly #cardIndex = new BoxIndex()
  readonly #cards: Box[] = []
  readonly #frames: Box[] = []
  readonly #wires: WirePath[] = []

  constructor(private readonly scene: Scene) {}

  add(boxes: ReadonlyMap<string, Box>, at: Point = { x: 0, y: 0 }): void {
    for (const [id, relative] of boxes) {
      const box = moved(relative, at)
      for (const end of this.#endsFor(id)) this.#wires.push(new WirePath(box, end))
      this.boxes.set(id, box)
      if (this.scene.frames.has(id)) this.#frames.push(box)
      else {
        this.#cards.push(box)
        this.#cardIndex.set(id, box)
      }
    }
  }

  /** A card or a frame that is too near to the area. */
  obstacle(area: Box): Box | undefined {
    const room = padded(area, clearance)
    return this.#frames.find((frame) => overlaps(frame, room)) ?? this.#cardIndex.obstacle(room)
  }

  /** The first of the free corners with the fewest crossings, if that is fewer than `tooMany`. */
  bestCorner(piece: Piece, corners: Point[], tooMany = Infinity): Point | undefined {
    let best: Point | undefined
    let fewest = tooMany
    for (const { x, y } of corners) {
      if (fewest === 0) break
      if (this.obstacle({ x, y, w: piece.w, h: piece.h })) continue
      const crossings = this.#crossings(piece, { x, y }, fewest)
      if (crossings >= fewest) continue
      best = { x, y }
      fewest = crossings
    }
    return best
  }

  /** How many of the piece's cards would lie on a wire, and of its wires would run under a card, up to `enough`. */
  #crossings(piece: Piece, at: Point, enough: number): number {
    const own = new Map<string, Box>()
    for (const [id, box] of piece.boxes) if (!this.scene.frames.has(id)) own.set(id, moved(box, at))
    let count = 0
    for (const [id, box] of own) {
      if (this.#wires.some((wire) => wire.passes(box))) count++
      for (const end of this.#endsFor(id)) {
        if (count >= enough) return count
        const wire = new WirePath(box, end)
        const isInTheWay = (card: Box) => card !== box && card !== end && wire.passes(card)
        if (this.#cards.some(isInTheWay) || [...own.values()].some(isInTheWay)) count++
      }
    }
    return count
  }

  /** The cards placed so far that this one is wired to. */
  #endsFor(card: string): Box[] {
    return [...this.scene.neighbours(card)].map((id) => this.boxes.get(id)).filter((box) => box !== undefined)
  }
}
