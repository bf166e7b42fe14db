import type { Graph } from '@wireroom/graph'
import { applyUpdate, Doc, encodeStateAsUpdate } from 'yjs'
import { openGraph } from '../tables/pairs.ts'

/** Another replica of the same Canvas, cut off from it. */
export function fork(graph: Graph): Graph {
  const doc = new Doc()
  applyUpdate(doc, encodeStateAsUpdate(graph.doc))
  return openGraph(doc)
}
