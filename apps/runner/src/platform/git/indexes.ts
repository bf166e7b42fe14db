// Working beside the index, so that what people and agents have staged stays as it is.
import { existsSync } from 'node:fs'
import { constants, lstat, open, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { randomId } from '@wireroom/graph'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Environment } from '../system/environment.ts'
import { commitOf, git } from './git.ts'

/** `work` gets the variables that make git use the copy. */
export async function withIndexCopy<T>(
  root: string,
  work: (variables: Environment) => Promise<T | Refusal>,
): Promise<T | Refusal> {
  const named = await git(root, ['rev-parse', '--git-path', 'index'])
  if (isRefusal(named)) return named
  const index = resolve(root, named)
  const copy = `${index}.wireroom-${randomId()}`
  try {
    // A repository in which nothing was ever staged has none.
    if (await lstat(index).catch(() => {})) await copyIndex(index, copy)
    return await work({ GIT_INDEX_FILE: copy })
  } catch (error) {
    return refuse('unavailable', `The repository's index could not be copied. ${(error as Error).message}`)
  } finally {
    await rm(copy, { force: true }).catch(() => {})
  }
}

/** If `work` is refused with no commit made, what it staged is unstaged. A second try would commit those old versions. */
export async function unstagingOnRefusal<T>(
  root: string,
  work: () => Promise<T | Refusal>,
): Promise<T | Refusal> {
  const headNow = () => commitOf(root, 'HEAD').then((id) => (isRefusal(id) ? undefined : id))
  const [head, staged] = await Promise.all([headNow(), git(root, ['write-tree'])])
  const outcome = await work()
  if (!isRefusal(outcome) || isRefusal(staged) || head !== (await headNow())) return outcome
  if (staged !== (await git(root, ['write-tree']))) await git(root, ['reset', '--quiet', staged, '--', '.'])
  return outcome
}

/** `git add --all`, also for files outside a sparse checkout's folders. A git too old for those lacks the option. */
export async function addAllIn(root: string): Promise<string[]> {
  const isSparse = (await git(root, ['config', '--type=bool', 'core.sparseCheckout'])) === 'true'
  return ['add', '--all', ...(isSparse ? ['--sparse'] : [])]
}

/** The files with changes that git was told to overlook, by `--assume-unchanged` or `--skip-worktree`. */
export async function overlookedChanges(root: string): Promise<string[] | Refusal> {
  const listed = await git(root, ['ls-files', '-v', '--stage', '-z'], { maxBytes: 512 * 1024 * 1024 })
  if (isRefusal(listed)) return listed
  // A sparse checkout's other files are marked too, and are not on disk.
  const marked = [...listed.matchAll(/(?:^|\0)[a-zS] 100\d+ (\w+) \d\t([^\0]+)/g)]
    .map(([, id, path = '']) => ({ id, path }))
    .filter(({ path }) => existsSync(join(root, path)))
  if (marked.length === 0) return []
  const input = marked.map(({ path }) => `${JSON.stringify(path)}\n`).join('')
  const hashed = await git(root, ['hash-object', '--stdin-paths'], { input })
  // What cannot be compared counts as changed.
  const ids = isRefusal(hashed) ? [] : hashed.split('\n')
  return marked.filter(({ id }, index) => id !== ids[index]).map(({ path }) => path)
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
