// Changing a repository. Nothing here discards work or rewrites history.
import type { Commit, GitStatus } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { branchesOf, commitOf, currentBranch, git, pathspecs } from './git.ts'
import { log } from './history.ts'
import { statusOf } from './status.ts'

/** Hooks may run a project's whole test suite. */
export const hookSeconds = 600

export async function stage(
  root: string,
  { paths, unstage }: { paths: string[]; unstage: boolean },
): Promise<GitStatus | Refusal> {
  const done = await git(root, [...(unstage ? ['reset', '--quiet'] : ['add', '--all']), ...pathspecs(paths)])
  return isRefusal(done) ? done : statusOf(root)
}

/** Commits just `paths`; without them, what is staged; and with nothing staged, every change. */
export async function commit(
  root: string,
  { message, paths }: { message: string; paths?: string[] },
  signal?: AbortSignal,
): Promise<Commit | Refusal> {
  const status = await statusOf(root)
  if (isRefusal(status)) return status
  const conflicted = status.files.find(({ unstaged }) => unstaged === 'conflicted')
  if (conflicted)
    return refuse('conflict', `${conflicted.path} has a conflict. Resolve it and stage it first.`)

  // A removal that is staged already is no longer a path that `git add` knows.
  const isGone = (path: string) =>
    status.files.some((file) => file.from === path || (file.path === path && file.staged === 'deleted'))
  const toAdd =
    paths?.filter((path) => !isGone(path)) ?? (status.files.some(({ staged }) => staged) ? [] : ['.'])
  const added = toAdd.length > 0 ? await git(root, ['add', '--all', ...pathspecs(toAdd)], { signal }) : ''
  if (isRefusal(added)) return added

  const args = ['commit', '--quiet', '--cleanup=whitespace', '--file=-', ...pathspecs(paths)]
  const done = await git(root, args, { input: message, seconds: hookSeconds, signal })
  const latest = isRefusal(done) ? done : await log(root, { limit: 1, skip: 0 })
  return isRefusal(latest) ? latest : (latest.commits[0] as Commit)
}

/** Makes a branch if it is given a name, and lists them. */
export async function branch(
  root: string,
  { name, from = 'HEAD' }: { name?: string; from?: string },
): Promise<{ branches: string[]; current: string | undefined } | Refusal> {
  if (name) {
    const start = await commitOf(root, from)
    const made = isRefusal(start) ? start : await git(root, ['branch', '--', name, start])
    if (isRefusal(made)) return made
  }
  const branches = await branchesOf(root)
  return isRefusal(branches) ? branches : { branches, current: await currentBranch(root) }
}

/** `check` is given the files that the switch would change, and may forbid it. */
export async function switchTo(
  root: string,
  name: string,
  check: (paths: string[]) => Promise<Refusal | undefined>,
): Promise<GitStatus | Refusal> {
  const branches = await branchesOf(root)
  if (isRefusal(branches)) return branches
  // `git switch -- -` would still mean the previous branch.
  if (!branches.includes(name) || name === '-') return refuse('not_found', `There is no branch "${name}".`)
  const changed = await git(root, [
    'diff',
    '--name-only',
    '--no-renames',
    '-z',
    'HEAD',
    `refs/heads/${name}`,
    '--',
  ])
  const refusal = isRefusal(changed) ? changed : await check(changed.split('\0').filter(Boolean))
  // By default git overwrites ignored files, such as a local `.env`, that the other branch tracks.
  const done =
    refusal ??
    (await git(root, ['switch', '--quiet', '--no-overwrite-ignore', '--', name], { seconds: hookSeconds }))
  return isRefusal(done) ? done : statusOf(root)
}
