// A checkout's files as they are on disk, kept as a git tree. What people read, comment on and merge is then one
// unchanging thing, while the agent works on.

import { existsSync, type Stats } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import type { GitStatus } from '@wireroom/protocol'
import { counted, isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git, pathspecs } from '../../platform/git/git.ts'
import { addAllIn, withIndexCopy } from '../../platform/git/indexes.ts'
import { openNested, submoduleNames } from '../../platform/git/nested.ts'
import { excluding, secretsAmong, stagedSecrets, union } from '../../platform/git/secret-files.ts'
import { filesListed, readStatus } from '../../platform/git/status.ts'
import { digestOf } from '../../platform/store/digest.ts'
import type { Environment } from '../../platform/system/environment.ts'

/** A snapshot copies uncommitted files into the repository, until git next collects its garbage. */
export const mostMegabytes = 100

const statsOf = (root: string, paths: string[]) =>
  Promise.all(paths.map((path) => lstat(join(root, path)).catch(() => undefined)))

function checkSize(stats: (Stats | undefined)[], areTooMany = false): Refusal | undefined {
  const bytes = stats.reduce((sum, each) => sum + (each?.size ?? 0), 0)
  if (!areTooMany && bytes <= mostMegabytes * 1024 * 1024) return undefined
  const excess = areTooMany ? `${counted(filesListed, 'file')} are` : `${mostMegabytes} MB is`
  return refuse('too_large', `More than ${excess} uncommitted. Add generated files to .gitignore.`)
}

/** `stamp` changes whenever a snapshot would, and costs far less. */
export async function glanceAt(root: string): Promise<(GitStatus & { stamp: string }) | Refusal> {
  const read = await readStatus(root)
  if (isRefusal(read)) return read
  const { status, raw } = read
  const stats = await statsOf(
    root,
    status.files.map(({ path }) => path),
  )
  const excess = checkSize(stats, status.limited)
  if (excess) return excess
  const times = stats.map((each) => `${each?.ctimeMs}/${each?.size}`)
  return { ...status, stamp: digestOf(`${raw}${times}`) }
}

export interface Staged {
  /** New files that look like secrets. */
  secrets: string[]
  /** Whether it holds the files of a nested repository, whose changes no `stamp` shows. */
  hasNested: boolean
}

/**
 * Stages every change but the new files that look like secrets. The ones in `include` are staged all the same. A
 * repository that is no submodule, and is new since `mergeBase`, counts as its files. `variables` may name another index.
 */
export async function stageAll(
  root: string,
  { mergeBase, include = [] }: { mergeBase: string; include?: string[] },
  variables?: Environment,
): Promise<Staged | Refusal> {
  const staged = await stagedSecrets(root)
  if (isRefusal(staged)) return staged
  const embedded = await embeddedSince(root, mergeBase)
  if (isRefusal(embedded)) return embedded
  const input = [...staged.filter((path) => !include.includes(path)), ...embedded]
    .map((path) => `${path}\0`)
    .join('')
  const removed =
    input && (await git(root, ['update-index', '--force-remove', '-z', '--stdin'], { input, variables }))
  if (isRefusal(removed)) return removed
  // Listed only now, since git refuses even to exclude a file that it ignores, and one may have been staged by force.
  const listed = await openNested(root, variables)
  if (isRefusal(listed)) return listed
  const hasNested = listed.opened.length > 0
  const excess =
    hasNested && checkSize(await statsOf(root, listed.untracked), listed.untracked.length > filesListed)
  if (excess)
    return refuse(excess.code, `${excess.message} That counts the repository in ${listed.opened[0]}.`)
  const untracked = await secretsAmong(root, listed.untracked.join('\0'))
  if (isRefusal(untracked)) return untracked
  const leftOut = untracked.filter((path) => !include.includes(path))
  const added = await git(
    root,
    [...(await addAllIn(root)), ...pathspecs(['.']), ...excluding([...leftOut, ...listed.linked])],
    { variables },
  )
  const secrets = isRefusal(added) ? added : union(staged, untracked)
  return isRefusal(secrets) ? secrets : { secrets, hasNested }
}

/** `git add` stages a nested repository as a pointer to its commit, which nobody else can fetch. */
async function embeddedSince(root: string, mergeBase: string): Promise<string[] | Refusal> {
  const changes = await git(root, [
    'diff-index',
    '--cached',
    '-z',
    '--ignore-submodules=none',
    mergeBase,
    '--',
  ])
  if (isRefusal(changes)) return changes
  const added = [...changes.matchAll(/:(?!160000)\d+ 160000 [^\0]+\0([^\0]+)/g)].map(([, path = '']) => path)
  if (added.length === 0) return []
  const submodules = await submoduleNames(root)
  return added.filter((path) => !submodules.has(path) && existsSync(join(root, path, '.git')))
}

/**
 * Works on a copy of the index, so that what the agent has staged stays as it is. `secrets` are not in the tree, since
 * whoever knows its id can read it.
 */
export function takeSnapshot(
  root: string,
  mergeBase: string,
): Promise<(Staged & { tree: string }) | Refusal> {
  return withIndexCopy(root, async (variables) => {
    const staged = await stageAll(root, { mergeBase }, variables)
    if (isRefusal(staged)) return staged
    const tree = await git(root, ['write-tree'], { variables })
    return isRefusal(tree) ? tree : { ...staged, tree }
  })
}
