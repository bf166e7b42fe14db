import { hasMachineAccess, hasRole, type Person } from '../actor.ts'
import { leavesProject, type Sources } from '../decide/sources.ts'
import type { Refusal } from '../refusal.ts'
import { needsMachineAccess } from './exposure.ts'

/**
 * Refuses a person with no machine access a path that leads, through any link, out of the checkout or into `.git`.
 * An editor is also refused what runs outside every sandbox, such as a git hook, since editors can change files.
 */
export function checkPersonsPath(person: Person, path: string, sources: Sources): Refusal | undefined {
  if (hasMachineAccess(person)) return undefined
  const { real, sealed } = sources.resolve(path)
  if (leavesProject(real)) return needsMachineAccess(`"${path}" leads outside the project folder.`)
  if (/(^|\/)\.git(\/|$)/i.test(real)) return needsMachineAccess(`"${path}" is inside .git.`)
  const changesProgram = sealed && hasRole(person.role, 'editor')
  return changesProgram ? needsMachineAccess(`"${path}" runs outside every sandbox.`) : undefined
}
