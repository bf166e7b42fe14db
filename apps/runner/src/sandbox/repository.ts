// Lets a sandbox commit, and keeps from it whatever makes git run a program: that would run outside.
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git } from '../kinds/git/git.ts'
import { realPathOf } from '../workspace/sources.ts'
import type { Mounts } from './mounts.ts'

/** Mounts the repository of `root`, and answers with the paths that it made read-only. */
export async function mountRepository(mounts: Mounts, root: string): Promise<string[] | Refusal> {
  const asked = ['--path-format=absolute', '--git-common-dir', '--git-dir', '--show-toplevel']
  const [found, settings] = await Promise.all([
    git(root, ['rev-parse', ...asked]),
    git(root, ['config', '--list', '--show-origin', '-z']),
  ])
  const [common, own, top] = isRefusal(found) ? [] : found.split('\n')
  const pointer = join(root, '.git')
  // Where there is no `.git`, an empty one keeps the sandbox from making a repository that git would obey.
  const closed = own === pointer ? [] : [existsSync(pointer) ? pointer : `${pointer}/`]

  if (common && own && top) {
    if (isRefusal(settings)) return settings
    mounts.add('write', common, own)
    // Only what exists can be mounted. These say what git assumes without them.
    ensure(join(common, 'commondir'), './\n')
    for (const folder of [common, own]) ensure(join(folder, 'config.worktree'), '')
    const hooks = join(common, 'hooks')
    closed.push(
      ...['config', 'config.worktree', 'commondir', 'hooks/', 'modules/', 'worktrees/'].map((name) =>
        join(common, name),
      ),
      ...['config.worktree', 'commondir', 'gitdir'].map((name) => join(own, name)),
      ...(existsSync(hooks) ? readdirSync(hooks) : []).map((name) => realPathOf(join(hooks, name))),
      ...namedIn(settings, top),
    )
  }

  const paths: string[] = []
  for (const path of new Set(closed)) {
    if (mounts.accessAt(realPathOf(dirname(path))) !== 'write') continue
    if (realPathOf(path) !== resolve(path)) {
      return refuse(
        'conflict',
        `The sandbox cannot protect ${resolve(path)}, which is a symbolic link. Put the real thing there, or name hooks with core.hooksPath.`,
      )
    }
    mounts.add('read', path)
    if (existsSync(path)) paths.push(resolve(path))
  }
  return paths
}

/** The files that settings come from, and the folder of hooks that they name. */
function namedIn(settings: string, top: string): string[] {
  return [...settings.matchAll(/file:([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].flatMap(
    ([, file = '', name, value = '']) => [
      resolve(top, file),
      ...(name === 'core.hookspath' && /^[^~]/.test(value) ? [`${resolve(top, value)}/`] : []),
    ],
  )
}

function ensure(path: string, content: string): void {
  if (!existsSync(path)) writeFileSync(path, content, { flag: 'wx' })
}
