// Yjs trusts its input. These are the faults that it lets into memory, and then reads back differently.
import * as Y from 'yjs'

/** Throws on garbage, which is cheaper to turn away now than after it has been half applied. */
export function decodeSound(update: Uint8Array): Y.AbstractStruct[] {
  const { structs, ds } = Y.decodeUpdate(update)
  const deletions = [...ds.clients.values()].flat()
  if (structs.some(({ length }) => length === 0) || deletions.some(({ len }) => len === 0)) {
    throw new Error('An update holds an empty run.')
  }
  return structs
}

/** Call at the end of the transaction that applied `decoded`, before Yjs merges them with their neighbours. */
export function itemsAdded({ doc, beforeState }: Y.Transaction, decoded: Y.AbstractStruct[]): Y.Item[] {
  const added: Y.Item[] = []
  for (const client of new Set(decoded.map(({ id }) => id.client))) {
    const structs = doc.store.clients.get(client) ?? []
    const firstNew = beforeState.get(client) ?? 0
    if (firstNew === Y.getState(doc.store, client)) continue
    for (const struct of structs.slice(Y.findIndexSS(structs, firstNew))) {
      if (struct instanceof Y.Item) added.push(struct)
    }
  }
  return added
}

export function checkPlaces(added: Y.Item[]): void {
  if (!added.every(isInPlace)) throw new Error('An update misplaces an item.')
}

/** An item lies among its siblings, between the two that it was inserted between. */
function isInPlace(item: Y.Item): boolean {
  const isSibling = (other: Y.Item | null) =>
    !other || (other.parent === item.parent && other.parentSub === item.parentSub)
  return isSibling(item.left) && isSibling(item.right) && sides.every((side) => findsAnchor(item, side))
}

const sides = [
  { toward: 'left', anchor: 'origin', edge: 'lastId' },
  { toward: 'right', anchor: 'rightOrigin', edge: 'id' },
] as const

function findsAnchor(item: Y.Item, { toward, anchor, edge }: (typeof sides)[number]): boolean {
  const wanted = item[anchor]
  if (!wanted) return true
  for (let next = item[toward]; next; next = next[toward]) {
    // One with the same anchor has its own check, so the walk is not repeated.
    if (Y.compareIDs(next[edge], wanted) || Y.compareIDs(next[anchor], wanted)) return true
  }
  return false
}
