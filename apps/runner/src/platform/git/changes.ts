// Changing a repository. Nothing here discards work or rewrites history.
import { existsSync, statSync } from 'node:fs'
import { join, normalize, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import type { Commit, GitStatus, LeftOut, Warning } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse, refuseAgent } from '@wireroom/rules'
import type { Environment } from '../system/environment.ts'
import { git, pathspecs } from './git.ts'
import { log } from './history.ts'
import { hookSeconds } from './hooks.ts'
import { addAllIn, unstagingOnRefusal, withIndexCopy } from './indexes.ts'
import { excluding, untrackedSecrets } from './secret-files.ts'
import { signLatest } from './signing.ts'
import { statusOf } from './status.ts'

export interface Author {
  /** Only a person adds a file that looks like a secret, and only by naming it. */
  isPerson: boolean
  signal?: AbortSignal
}

async function add(
  root: string,
  paths: string[],
  { isPerson, signal }: Author,
  except: string[] = [],
): Promise<LeftOut | Refusal> {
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
  const added = await git(
    root,
    [...(await addAllIn(root)), ...pathspecs(paths), ...excluding([...leftOut, ...except])],
    { signal },
  )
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
): Promise<(Commit & LeftOut & Warning) | Refusal> {
  const status = await statusOf(root)
  if (isRefusal(status)) return status
  const conflicted = status.files.find(({ unstaged }) => unstaged === 'conflicted')
  if (conflicted)
    return refuse('conflict', `${conflicted.path} has a conflict. Resolve it and stage it first.`)

  // A removal that is staged stays so, also where the file is kept, as after `git rm --cached`.
  const removed = status.files.flatMap(({ path, from, staged }) =>
    staged === 'deleted' ? path : (from ?? []),
  )
  const kept = removed.filter(
    (path) => existsSync(join(root, path)) && !statSync(join(root, path)).isDirectory(),
  )
  const untracked = kept.filter((path) =>
    status.files.some((file) => file.path === path && file.unstaged === 'untracked'),
  )
  const unstaged = status.files.filter((file) => file.unstaged && !kept.includes(file.path))
  // git refuses to add a file or a folder that has gone or is now ignored.
  const holdsOnlyRemovals = (path: string) => {
    const holds = (file: string) => isInside(resolve(root, file), resolve(root, path))
    return removed.some(holds) && !status.limited && !unstaged.some((file) => holds(file.path))
  }
  const toAdd =
    paths?.filter((path) => !removed.includes(normalize(path)) && !holdsOnlyRemovals(path)) ??
    (status.files.some(({ staged }) => staged) ? [] : ['.'])

  return unstagingOnRefusal(root, async () => {
    const added = toAdd.length > 0 ? await add(root, toAdd, author, untracked) : {}
    if (isRefusal(added)) return added
    const run = (only: string[] | undefined, variables?: Environment) =>
      git(root, ['commit', '--quiet', '--cleanup=whitespace', '--file=-', ...pathspecs(only)], {
        input: message,
        seconds: hookSeconds,
        signal: author.signal,
        runsScripts: true,
        variables,
      })
    const isFromIndex = paths && kept.length > 0 && !status.unfinished
    const done = await (isFromIndex
      ? commitStagedOf(root, paths, (index) => run(undefined, index))
      : run(paths))

    const latest = await log(root, { limit: 1, skip: 0 })
    if (isRefusal(latest)) return latest
    // The commit exists before the `post-commit` hook runs, which may be stopped.
    if (isRefusal(done) && (done.code !== 'unavailable' || latest.commits[0]?.id === status.head)) return done
    const signed = author.isPerson ? await signLatest(root) : undefined
    const final = signed || (author.isPerson ? await log(root, { limit: 1, skip: 0 }) : latest)
    if (isRefusal(final)) return final
    return {
      ...(final.commits[0] as Commit),
      ...added,
      ...(isRefusal(done) && { warning: `It was committed, but then ${done.message}` }),
    }
  })
}

/** Given paths, git commits their files as they are on disk. This commits them as they are staged. */
function commitStagedOf(
  root: string,
  paths: string[],
  run: (variables: Environment) => Promise<string | Refusal>,
): Promise<string | Refusal> {
  return withIndexCopy(root, async (variables) => {
    const staged = await git(root, ['write-tree'])
    if (isRefusal(staged)) return staged
    for (const [tree, only] of [
      ['HEAD', ['.']],
      [staged, paths],
    ] as [string, string[]][]) {
      const reset = await git(root, ['reset', '--quiet', tree, ...pathspecs(only)], { variables })
      if (isRefusal(reset)) return reset
    }
    const done = await run(variables)
    // A hook may have staged other versions.
    return isRefusal(done) ? done : git(root, ['reset', '--quiet', ...pathspecs(paths)])
  })
}
