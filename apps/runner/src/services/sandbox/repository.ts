// Lets a sandbox commit, and keeps from it whatever makes git run a program: that would run outside.
import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Checkout } from '../../core/workspace/checkouts.ts'
import { git } from '../../platform/git/git.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { type GitSetting, readGitSettings } from './git-settings.ts'
import type { Mounts } from './mounts.ts'

export interface Repository {
  settings: GitSetting[]
  /** git's shared folder, this checkout's own, and the top of the checkout. Absent outside a repository. */
  folders?: { common: string; own: string; top: string }
}

/** What in a git folder decides which programs git runs. */
const steering = ['config', 'config.worktree', 'commondir', 'hooks/', 'modules/', 'worktrees/']

export async function readRepository(root: string): Promise<Repository> {
  const asked = ['--path-format=absolute', '--git-common-dir', '--git-dir', '--show-toplevel']
  const [found, settings] = await Promise.all([git(root, ['rev-parse', ...asked]), readGitSettings(root)])
  const [common, own, top] = isRefusal(found) ? [] : found.split('\n')
  return { settings, ...(common && own && top && { folders: { common, own, top } }) }
}

/** Mounts the checkout's repository, and answers with the paths that make git run a program, which must be read-only. */
export function mountRepository(
  mounts: Mounts,
  { root, folder }: Checkout,
  { settings, folders }: Repository,
  home: string,
): string[] | Refusal {
  const pointer = join(root, '.git')
  // Where there is no `.git`, an empty one keeps the sandbox from making a repository that git would obey.
  const pointers = [pointer]
  for (let inner = folder; inner !== root && existsSync(inner); inner = dirname(inner))
    pointers.push(join(inner, '.git'))
  const closed = pointers
    .filter((path) => path !== folders?.own)
    .map((path) => (existsSync(path) ? path : `${path}/`))

  // A repository of the whole home folder is not the project's.
  if (folders && !isInside(realPathOf(home), folders.top)) {
    const { common, own, top } = folders
    // Around a project that is a folder in it, git would otherwise find every file deleted.
    mounts.show(top)
    mounts.add('write', common, own)
    // With another `commondir`, git would take its settings from there. This one says what git assumes without it.
    ensure(join(common, 'commondir'), './\n')
    const hooks = join(common, 'hooks')
    const hookNames = (existsSync(hooks) ? readdirSync(hooks) : []).map((name) => join(hooks, name))
    const hookFiles = hookNames.map((path) => realPathOf(path))
    // A link there is the user's, but where it leads may be a sandbox's.
    mounts.show(
      ...hookNames
        .filter((path) => lstatSync(path).isSymbolicLink())
        .map((path) => resolve(hooks, readlinkSync(path))),
    )
    const submodules = submodulesIn(join(own, 'modules'))
    mounts.add('write', ...submodules)
    for (const folder of submodules) ensure(join(folder, 'commondir'), './\n')
    closed.push(
      ...submodules.flatMap((folder) => steering.map((name) => join(folder, name))),
      // git refuses to remove a worktree that has this folder, so none is made.
      ...(submodules.length > 0 ? [join(own, 'modules/')] : []),
      ...steering.map((name) => join(common, name)),
      ...(own === common ? [] : ['config.worktree', 'commondir', 'gitdir']).map((name) => join(own, name)),
      ...hookFiles.filter((path) => dirname(path) !== hooks),
      // In a worktree `.git` is a file, so a `core.hooksPath` of `.git/hooks` names nothing.
      ...settings
        .flatMap((setting) => pathsIn(setting, top, common, home))
        .filter((path) => own === pointer || !path.startsWith(`${pointer}/`)),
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
    if (path.endsWith('/')) mkdirSync(path, { recursive: true })
    else ensure(path, '')
  }
  return paths
}

/** The files that git reads settings from, or would if they existed. */
export async function includedSettingsOf(root: string): Promise<string[]> {
  const { settings, folders } = await readRepository(root)
  return folders
    ? settings.flatMap((setting) => pathsIn(setting, folders.top, folders.common, homedir()))
    : []
}

/** The file that a setting comes from, and the one that it includes or the folder of hooks that it names. */
function pathsIn(
  { file: origin, name, value }: GitSetting,
  top: string,
  common: string,
  home: string,
): string[] {
  const file = resolve(top, origin)
  const named = value.replace(/^~(?=\/)/, () => home)
  if (name === 'core.hookspath')
    return [file, ...[top, dirname(common)].map((checkout) => `${resolve(checkout, named)}/`)]
  return /^include(if\..*)?\.path$/.test(name) ? [file, resolve(dirname(file), named)] : [file]
}

/** The git folders of the submodules that are checked out, and of theirs. A name may have several parts. */
function submodulesIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name)
    if (!entry.isDirectory()) return []
    return existsSync(join(path, 'HEAD'))
      ? [path, ...submodulesIn(join(path, 'modules'))]
      : submodulesIn(path)
  })
}

function ensure(path: string, content: string): void {
  if (existsSync(path)) return
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { flag: 'wx' })
}
