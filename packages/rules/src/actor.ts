import { type Author, type CanvasNode, kinds, type NodeId } from '@wireroom/graph'

/** From the narrowest to the widest. */
export const roles = ['viewer', 'editor', 'owner'] as const
export type Role = (typeof roles)[number]

export function hasRole(role: Role, needed: Role): boolean {
  return roles.indexOf(role) >= roles.indexOf(needed)
}

export interface Person {
  type: 'person'
  id: string
  name: string
  role: Role
  /** An owner gave this editor machine access. Ask `hasMachineAccess`. */
  machineAccess?: boolean
}

/** The right to act as the runner's user: outside any sandbox, and with all that this user can read. */
export function hasMachineAccess({ role, machineAccess }: Pick<Person, 'role' | 'machineAccess'>): boolean {
  return role === 'owner' || (role === 'editor' && machineAccess === true)
}

export interface AgentActor {
  type: 'agent'
  id: NodeId
}

/** `system` is the runner keeping the Canvas true, as when a Specification's file moves. */
export type Actor = Person | AgentActor | { type: 'system' }

export function authorOf(actor: Actor): Author | undefined {
  return actor.type === 'system' ? undefined : { type: actor.type, id: actor.id }
}

/** How messages name a Node. */
export function nameOf({ kind, label }: Pick<CanvasNode, 'kind' | 'label'>): string {
  return `${kinds[kind].title} "${label}"`
}
