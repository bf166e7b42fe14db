import { type ActivityFilter, type LoggedEvent, nodesOfEvent } from '@wireroom/protocol'

export function matches(event: LoggedEvent, { actor, node, refused }: ActivityFilter): boolean {
  if (actor && event.actor.id !== actor) return false
  if (refused && !event.refused) return false
  return !node || nodesOfEvent(event).includes(node)
}

/** Leaves out what is not set. */
export function queryOf(values: Record<string, string | number | boolean | undefined>): string {
  const set = Object.entries(values).filter(([, value]) => value)
  return new URLSearchParams(set.map(([name, value]) => [name, String(value)])).toString()
}
