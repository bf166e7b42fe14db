// A role, and whether machine access comes with it.
import type { Rights } from '@wireroom/protocol'
import { hasMachineAccess, hasRole, type Refusal, type Role, refuse } from '@wireroom/rules'

/** As a row has it: SQLite has no booleans. */
export type Stored<Value extends Rights> = Omit<Value, 'machineAccess'> & { machineAccess: number }

export const fromStored = <Row extends Stored<Rights>>(
  row: Row,
): Omit<Row, 'machineAccess'> & { machineAccess: boolean } => ({
  ...row,
  machineAccess: row.machineAccess === 1,
})

export const ownerRights: Rights = { role: 'owner', machineAccess: true }

/** Machine access is a choice only for an editor. */
export function rightsFor(role: Role, machineAccess: boolean): Rights | Refusal {
  if (role === 'viewer' && machineAccess) {
    return refuse('invalid', 'A viewer cannot have machine access. Make them an editor.')
  }
  return { role, machineAccess: hasMachineAccess({ role, machineAccess }) }
}

/** A new role does not inherit machine access, or an owner who is demoted could make themselves one again. */
export function changedRights(held: Rights, change: Partial<Rights>): Rights | Refusal {
  const { role = held.role, machineAccess = role === held.role && held.machineAccess } = change
  if (role === 'owner' && change.machineAccess === false) {
    return refuse('invalid', 'An owner always has machine access. Make them an editor.')
  }
  return rightsFor(role, machineAccess)
}

export const coversRights = (held: Rights, wanted: Rights): boolean =>
  hasRole(held.role, wanted.role) && (held.machineAccess || !wanted.machineAccess)

export const isSameRights = (a: Rights, b: Rights): boolean => coversRights(a, b) && coversRights(b, a)

/** For the activity log. */
export const describeRights = ({ role, machineAccess }: Rights): string =>
  role === 'editor' && machineAccess ? 'editor with machine access' : role
