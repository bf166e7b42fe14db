import { readdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { isRefusal } from '@wireroom/rules'
import { git } from '../../platform/git/git.ts'
import { realPathOf } from '../../platform/system/sources.ts'

/** The real paths of the project's git hooks, which `core.hooksPath` or a link may put among its own files. */
export async function hookPathsOf(project: string): Promise<string[]> {
  const found = await git(project, ['rev-parse', '--git-path', 'hooks'])
  if (isRefusal(found)) return []
  const folder = resolve(project, found)
  const names = await readdir(folder).catch(() => [])
  return [folder, ...names.map((name) => join(folder, name))].map((path) => realPathOf(path))
}
