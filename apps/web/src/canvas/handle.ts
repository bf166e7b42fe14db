import type { NodeId } from '@wireroom/graph'

/** In Canvas units. */
export interface Point {
  x: number
  y: number
}

/** What the rest of the page may ask of the Canvas. */
export interface CanvasHandle {
  /** Selects the Node, and brings it into view at a size that can be read. */
  showNode(id: NodeId): void
  /** The top left corner of a place for a new card, near the middle of the view, that overlaps no other. */
  freeSpot(size: { w: number; h: number }): Point
  zoomToFit(): void
}
