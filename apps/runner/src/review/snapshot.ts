// A checkout's files as they are on disk, kept as a git tree. What people read, comment on and merge is then one
// unchanging thing, while the agent works on.

import { constants, lstat, open, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { randomId } from '@wireroom/graph'
import type { GitStatus } from '@wireroom/protocol'
import { counted, isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git } from '../kinds/git/git.ts'
import { filesListed, readStatus } from '../kinds/git/status.ts'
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

/** Works on a copy of the index, so that what the agent has staged stays as it is. */
export async function takeSnapshot(root: string): Promise<string | Refusal> {
  const named = await git(root, ['rev-parse', '--git-path', 'index'])
  if (isRefusal(named)) return named
  const index = resolve(root, named)
  const copy = `${index}.review-${randomId()}`
  const variables = { GIT_INDEX_FILE: copy }
  try {
    // A repository in which nothing was ever staged has none.
    if (await lstat(index).catch(() => {})) await copyIndex(index, copy)
    const added = await git(root, ['add', '--all'], { variables })
    return isRefusal(added) ? added : await git(root, ['write-tree'], { variables })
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
