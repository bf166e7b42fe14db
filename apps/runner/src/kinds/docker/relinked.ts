// An engine follows a mount's path anew at each start. So a folder that was inside a checkout when its container was
// made can be replaced with a link that leads anywhere.
import { join, relative } from 'node:path'
import { isInside } from '@wireroom/protocol/paths'
import type { Workspace } from '../../workspace/workspace.ts'
import { Bounds } from './bounds.ts'

/** Those of a container's mounts that are written as inside a checkout, and lead out of it. */
export function relinkedMounts(
  { project, checkoutOf }: Pick<Workspace, 'project' | 'checkoutOf'>,
  container: string,
  mounts: { Source: string }[] | null,
): string[] {
  const worktrees = checkoutOf('.').root
  return (mounts ?? []).flatMap(({ Source: path }) => {
    const [worktree = ''] = relative(worktrees, path).split('/')
    const root = isInside(path, worktrees) ? join(worktrees, worktree) : project
    const outside = isInside(path, root) && new Bounds(root).describeOutside(path)
    return outside ? `${container.replace(/^\//, '')} mounts ${outside}` : []
  })
}
