// Lets a sandbox commit, and keeps from it whatever makes git run a program: that would run outside.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git } from '../kinds/git/git.ts'
import { realPathOf } from '../workspace/sources.ts'
import type { Mounts } from './mounts.ts'

/** Mounts the repository of `root`, and answers with the paths that make git run a program, now read-only. */
export async function mountRepository(
  mounts: Mounts,
  root: string,
  home: string,
): Promise<string[] | Refusal> {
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
    // With another `commondir`, git would take its settings from there. This one says what git assumes without it.
    ensure(join(common, 'commondir'), './\n')
    const hooks = join(common, 'hooks')
    closed.push(
      ...['config', 'config.worktree', 'commondir', 'hooks/', 'modules/', 'worktrees/'].map((name) =>
        join(common, name),
      ),
      ...(own === common ? [] : ['config.worktree', 'commondir', 'gitdir']).map((name) => join(own, name)),
      ...(existsSync(hooks) ? readdirSync(hooks) : []).map((name) => realPathOf(join(hooks, name))),
      ...namedIn(settings, top, common, home),
    )
  }

  const paths: string[] = []
  for (const path of new Set(closed)) {
    paths.push(realPathOf(resolve(path)))
    if (mounts.accessAt(realPathOf(dirname(path))) !== 'write') continue
    if (realPathOf(path) !== resolve(path)) {
      return refuse(
        'conflict',
        `The sandbox cannot protect ${resolve(path)}, which is a symbolic link. Put the real thing there, or name hooks with core.hooksPath.`,
      )
    }
    // Only what exists can be mounted.
    if (!path.endsWith('/')) ensure(path, '')
    mounts.add('read', path)
  }
  return paths
}

/** The files that settings come from, those that they include and the folder of hooks that they name. */
function namedIn(settings: string, top: string, common: string, home: string): string[] {
  const entries = [...settings.matchAll(/file:([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)]
  return entries.flatMap(([, origin = '', name = '', value = '']) => {
    const file = resolve(top, origin)
    const named = value.replace(/^~(?=\/)/, () => home)
    if (name === 'core.hookspath')
      return [file, ...[top, dirname(common)].map((checkout) => `${resolve(checkout, named)}/`)]
    return /^include(if\..*)?\.path$/.test(name) ? [file, resolve(dirname(file), named)] : [file]
  })
}

function ensure(path: string, content: string): void {
  if (existsSync(path)) return
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { flag: 'wx' })
}
