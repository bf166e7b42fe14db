// A checkout's files as they are on disk, kept as a git tree. What people read, comment on and merge is then one
// unchanging thing, while the agent works on.

import { constants, lstat, open, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { randomId } from '@wireroom/graph'
import type { GitStatus } from '@wireroom/protocol'
import { counted, isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git, pathspecs } from '../kinds/git/git.ts'
import { excluding, stagedSecrets, union, untrackedSecrets } from '../kinds/git/secret-files.ts'
import { filesListed, readStatus } from '../kinds/git/status.ts'
import type { Environment } from '../sessions/environment.ts'
import { digestOf } from '../store/digest.ts'

/** A snapshot copies uncommitted files into the repository, until git next collects its garbage. */
export const mostMegabytes = 100

/** `stamp` changes whenever a snapshot would, and costs far less. */
export async function glanceAt(root: string): Promise<(GitStatus & { stamp: string }) | Refusal> {
  const read = await readStatus(root)
  if (isRefusal(read)) return read
  const { status, raw } = read
  const stats = await Promise.all(status.files.map(({ path }) => lstat(join(root, path)).catch(() => {})))
  const bytes = stats.reduce((sum, each) => sum + (each?.size ?? 0), 0)
  if (status.limited || bytes > mostMegabytes * 1024 * 1024) {
    const excess = status.limited ? `${counted(filesListed, 'file')} are` : `${mostMegabytes} MB is`
    return refuse('too_large', `More than ${excess} uncommitted. Add generated files to .gitignore.`)
  }
  const times = stats.map((each) => `${each?.ctimeMs}/${each?.size}`)
  return { ...status, stamp: digestOf(`${raw}${times}`) }
}

/**
 * Stages every change but the new files that look like secrets, and answers with those. The ones in `include` are
 * staged all the same. `variables` may name another index.
 */
export async function stageAll(
  root: string,
  include: string[],
  variables?: Environment,
): Promise<string[] | Refusal> {
  const staged = await stagedSecrets(root)
  if (isRefusal(staged)) return staged
  const input = staged
    .filter((path) => !include.includes(path))
    .map((path) => `${path}\0`)
    .join('')
  const removed =
    input && (await git(root, ['update-index', '--force-remove', '-z', '--stdin'], { input, variables }))
  if (isRefusal(removed)) return removed
  // Listed only now, since git refuses even to exclude a file that it ignores, and one may have been staged by force.
  const untracked = await untrackedSecrets(root, undefined, variables)
  if (isRefusal(untracked)) return untracked
  const leftOut = untracked.filter((path) => !include.includes(path))
  const added = await git(root, ['add', '--all', ...pathspecs(['.']), ...excluding(leftOut)], { variables })
  return isRefusal(added) ? added : union(staged, untracked)
}

/**
 * Works on a copy of the index, so that what the agent has staged stays as it is. `secrets` are not in the tree, since
 * whoever knows its id can read it.
 */
export async function takeSnapshot(root: string): Promise<{ tree: string; secrets: string[] } | Refusal> {
  const named = await git(root, ['rev-parse', '--git-path', 'index'])
  if (isRefusal(named)) return named
  const index = resolve(root, named)
  const copy = `${index}.review-${randomId()}`
  const variables = { GIT_INDEX_FILE: copy }
  try {
    // A repository in which nothing was ever staged has none.
    if (await lstat(index).catch(() => {})) await copyIndex(index, copy)
    const secrets = await stageAll(root, [], variables)
    if (isRefusal(secrets)) return secrets
    const tree = await git(root, ['write-tree'], { variables })
    return isRefusal(tree) ? tree : { tree, secrets }
  } catch (error) {
    return refuse('unavailable', `The repository's index could not be copied. ${(error as Error).message}`)
  } finally {
    await rm(copy, { force: true }).catch(() => {})
  }
}

/** Follows no link, with which a sandboxed agent could have a file that it may not read copied to it. */
async function copyIndex(from: string, to: string): Promise<void> {
  const source = await open(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  const [{ atime, mtimeMs }, bytes] = await Promise.all([source.stat(), source.readFile()]).finally(() =>
    source.close(),
  )
  const target = await open(to, 'wx')
  try {
    await target.writeFile(bytes)
    // git trusts an entry that is older than its index, so a newer copy would hide an edit of the same size.
    await target.utimes(atime, Math.floor(mtimeMs / 1000))
  } finally {
    await target.close()
  }
}
