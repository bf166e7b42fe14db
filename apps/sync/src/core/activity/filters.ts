// An event is filed under every filter that it matches, so any filtered page is one range of one index.
import type { ActivityEvent, ActivityFilter } from '@wireroom/protocol'
import { nodesOfEvent } from '@wireroom/protocol'

/** Stored, so never change its form. */
export function keyOf({ actor = '', node = '', refused }: ActivityFilter): string {
  return JSON.stringify([actor, node, refused ? 1 : 0])
}

export const unfiltered = keyOf({})

/** A refused call can name anything as its Node, and PostgreSQL fails a row that is too long for its index. */
const longestKey = 512

/** All but `unfiltered`, which the events' own table answers. */
export function keysOf(event: ActivityEvent): string[] {
  const keys = new Set<string>()
  for (const actor of [undefined, event.actor.id]) {
    for (const node of [undefined, ...nodesOfEvent(event)]) {
      keys.add(keyOf({ actor, node }))
      if (event.refused) keys.add(keyOf({ actor, node, refused: true }))
    }
  }
  keys.delete(unfiltered)
  return [...keys].filter((key) => key.length <= longestKey)
}
