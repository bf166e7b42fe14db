// Changing a repository. Nothing here discards work or rewrites history.
import { resolve } from 'node:path'
import type { Commit, GitStatus, LeftOut } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse, refuseAgent } from '@wireroom/rules'
import { branchesOf, commitOf, currentBranch, git, pathspecs } from './git.ts'
import { log } from './history.ts'
import { hookSeconds } from './hooks.ts'
import { excluding, untrackedSecrets } from './secret-files.ts'
import { signLatest } from './signing.ts'
import { statusOf } from './status.ts'

export interface Author {
  /** Only a person adds a file that looks like a secret, and only by naming it. */
  isPerson: boolean
  signal?: AbortSignal
}

async function add(root: string, paths: string[], { isPerson, signal }: Author): Promise<LeftOut | Refusal> {
  const secrets = await untrackedSecrets(root, paths)
  if (isRefusal(secrets)) return secrets
  const named = secrets.filter((secret) =>
    paths.some((path) => resolve(root, path) === resolve(root, secret)),
  )
  if (named.length > 0 && !isPerson)
    return refuseAgent(
      'forbidden',
      `${named[0]} is untracked and looks like a secret, so nothing was done.`,
      'stage it',
    )
  const leftOut = secrets.filter((secret) => !named.includes(secret))
  const added = await git(root, ['add', '--all', ...pathspecs(paths), ...excluding(leftOut)], { signal })
  return isRefusal(added) ? added : leftOut.length > 0 ? { leftOut } : {}
}

export async function stage(
  root: string,
  { paths, unstage }: { paths: string[]; unstage: boolean },
  author: Author,
): Promise<(GitStatus & LeftOut) | Refusal> {
  const done = await (unstage
    ? git(root, ['reset', '--quiet', ...pathspecs(paths)])
    : add(root, paths, author))
  if (isRefusal(done)) return done
  const status = await statusOf(root)
  return isRefusal(status) || typeof done === 'string' ? status : { ...status, ...done }
}

/** Commits just `paths`; without them, what is staged; and with nothing staged, every change. */
export async function commit(
  root: string,
  { message, paths }: { message: string; paths?: string[] },
  author: Author,
): Promise<(Commit & LeftOut) | Refusal> {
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
  const added = toAdd.length > 0 ? await add(root, toAdd, author) : {}
  if (isRefusal(added)) return added

  const args = ['commit', '--quiet', '--cleanup=whitespace', '--file=-', ...pathspecs(paths)]
  const done = await git(root, args, { input: message, seconds: hookSeconds, signal: author.signal })
  const failure = isRefusal(done) ? done : author.isPerson && (await signLatest(root))
  const latest = failure || (await log(root, { limit: 1, skip: 0 }))
  return isRefusal(latest) ? latest : { ...(latest.commits[0] as Commit), ...added }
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
