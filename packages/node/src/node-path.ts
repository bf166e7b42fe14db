// For Node alone: where Node will still be after an upgrade. `process.execPath` has its links resolved, and so names
// one version's folder, which a package manager deletes.
import { existsSync, realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

/** Links that last only as long as one shell, or one project's install. */
const passing = /fnm_multishells|\/node_modules\/|\/(yarn-|xfs-)[^/]*\/node$/

/** A link that leads to `program` now, and that its package manager will point at the next version. */
export function lastingPathTo(program: string, searchPath = ''): string {
  if (!/\d/.test(program)) return program
  const homebrew = program.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
  const snap = program.replace(/^(\/snap\/[^/]+)\/\d+\//, '$1/current/')
  const onPath = searchPath.split(delimiter).map((folder) => join(folder, 'node'))
  const isLink = (path: string) => path !== program && existsSync(path) && realpathSync(path) === program
  return (
    [homebrew, snap, ...onPath].filter((path) => isAbsolute(path) && !passing.test(path)).find(isLink) ??
    program
  )
}

/** For whatever starts Node later: a hook, a service, or a process that is started again. */
export const nodePath: string = lastingPathTo(process.execPath, process.env.PATH)
