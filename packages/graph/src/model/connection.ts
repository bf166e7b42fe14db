import type { Wire } from '../access/slots.ts'
import type { NodeId } from '../id.ts'

export interface Connection {
  /** The slot's name, which is the same for either order of the ends. */
  readonly key: string
  readonly a: NodeId
  readonly b: NodeId
  /** Absent when concurrent writers gave different names. */
  readonly env?: string
  /** One for each concurrent writer, and usually just one. Only what all of them grant holds. */
  readonly wires: readonly Wire[]
}

export function otherEnd({ a, b }: Connection, end: NodeId): NodeId {
  return end === a ? b : a
}

export function connectionOf(key: string, a: NodeId, b: NodeId, wires: readonly Wire[]): Connection {
  const env = wires[0]?.env
  return { key, a, b, wires, ...(env !== undefined && wires.every((wire) => wire.env === env) && { env }) }
}
