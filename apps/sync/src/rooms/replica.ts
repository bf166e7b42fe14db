import { type Graph, isTooNew } from '@wireroom/graph'
import { openGraph } from '@wireroom/rules'
import * as Y from 'yjs'
import type { Deed } from '../activity/activity-log.ts'
import { watchEdits } from '../activity/edits.ts'

export interface Edit {
  /** What the document gained. */
  updates: Uint8Array[]
  deeds: Deed[]
}

/**
 * The server's copy of a document, which takes an update whole or not at all. Yjs has no rollback, so the
 * copy keeps the updates that it has accepted, and after a failure builds itself again from those.
 */
export class Replica {
  #accepted: Uint8Array[]
  #graph: Graph
  #edit: Edit = { updates: [], deeds: [] }

  constructor(stored: Uint8Array[]) {
    this.#accepted = stored
    this.#graph = this.#build()
  }

  /** Do not keep it: a failed edit replaces it. */
  get graph(): Graph {
    return this.#graph
  }

  /** If `change` throws, so does this, and the document is as it was. */
  edit(change: (graph: Graph) => void): Edit {
    const edit: Edit = { updates: [], deeds: [] }
    this.#edit = edit
    try {
      change(this.#graph)
    } catch (error) {
      this.#graph = this.#build()
      throw error
    }
    this.#accepted.push(...edit.updates)
    return edit
  }

  /** Throws if the update is malformed. `hasGap` means that part of it builds on edits that are not here. */
  apply(update: Uint8Array): Edit & { hasGap: boolean } {
    checkShape(update)
    const edit = this.edit(({ doc }) => {
      Y.applyUpdate(doc, update)
      if (isTooNew(doc)) throw new Error("Only the server may change the document's format.")
    })
    // Yjs would hold that part in memory alone, and could later fail on it during somebody else's update.
    const { store } = this.#graph.doc
    const hasGap = store.pendingStructs !== null || store.pendingDs !== null
    store.pendingStructs = null
    store.pendingDs = null
    return { ...edit, hasGap }
  }

  snapshot(): Uint8Array {
    const snapshot = Y.encodeStateAsUpdate(this.#graph.doc)
    this.#accepted = [snapshot]
    return snapshot
  }

  #build(): Graph {
    const doc = new Y.Doc()
    doc.transact(() => {
      for (const update of this.#accepted) Y.applyUpdate(doc, update)
    })
    const graph = openGraph(doc)
    doc.on('update', (update) => this.#edit.updates.push(update))
    watchEdits(graph, (deed) => this.#edit.deeds.push(deed))
    return graph
  }
}

/** Turns most garbage away before it costs a rebuild, and empty runs, which Yjs takes but cannot read back. */
function checkShape(update: Uint8Array): void {
  const { structs, ds } = Y.decodeUpdate(update)
  const deletions = [...ds.clients.values()].flat()
  if (structs.some(({ length }) => length === 0) || deletions.some(({ len }) => len === 0)) {
    throw new Error('An update holds an empty run.')
  }
}
