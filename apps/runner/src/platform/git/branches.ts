import type { Branches, GitStatus, Warning } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { branchesOf, commitOf, currentBranch, fieldsOf, git } from './git.ts'
import { hookSeconds } from './hooks.ts'
import { statusOf } from './status.ts'

/** `origin/fix` is `fix`. */
const localName = (remoteBranch: string) => remoteBranch.slice(remoteBranch.indexOf('/') + 1)

/** The most recently changed first. */
export async function listBranches(root: string): Promise<Branches | Refusal> {
  const format = ['--format=%(refname:lstrip=2)', '--sort=-committerdate']
  const [branches, remote] = await Promise.all([
    branchesOf(root),
    git(root, ['for-each-ref', ...format, 'refs/remotes']),
  ])
  if (isRefusal(branches)) return branches
  if (isRefusal(remote)) return remote
  const known = new Set([...branches, 'HEAD', ''])
  const remoteBranches = remote.split('\n').filter((name) => !known.has(localName(name)))
  return { branches, ...(remoteBranches.length > 0 && { remoteBranches }) }
}

/** Makes a branch if it is given a name, and lists them. */
export async function branch(
  root: string,
  { name, from = 'HEAD' }: { name?: string; from?: string },
): Promise<(Branches & { current: string | undefined }) | Refusal> {
  if (name) {
    const start = await commitOf(root, from)
    const made = isRefusal(start)
      ? start
      : await git(root, ['branch', '--', name, start], { runsScripts: true })
    if (isRefusal(made)) return made
  }
  const listed = await listBranches(root)
  return isRefusal(listed) ? listed : { ...listed, current: await currentBranch(root) }
}

interface Switching {
  /** Is given the files that the switch would change, and may forbid it. */
  check(paths: string[]): Promise<Refusal | undefined>
  /** Runs git where it can write the repository's settings, which a sandbox cannot. */
  configure(args: string[]): Promise<string | Refusal>
}

/** A branch that only a remote has becomes a local one that follows it. */
export async function switchTo(
  root: string,
  asked: string,
  { check, configure }: Switching,
): Promise<(GitStatus & Warning) | Refusal> {
  const target = await findBranch(root, asked)
  if (isRefusal(target)) return target
  const { name, ref, isRemote } = target
  const head = await commitOf(root, 'HEAD')
  const changed = await git(
    root,
    isRefusal(head)
      ? ['ls-tree', '-r', '--name-only', '-z', ref]
      : ['diff', '--name-only', '--no-renames', '-z', head, ref, '--'],
  )
  const refusal = isRefusal(changed) ? changed : await check(fieldsOf(changed))
  if (refusal) return refusal

  // By default git overwrites ignored files, such as a local `.env`, that the other branch tracks.
  const args = ['switch', '--quiet', '--no-overwrite-ignore']
  const to = isRemote ? ['--no-track', `--create=${name}`, ref] : ['--', name]
  const done = await git(root, [...args, ...to], { seconds: hookSeconds, runsScripts: true })
  // git fails if the `post-checkout` hook does, which runs after the switch.
  if (isRefusal(done) && (await currentBranch(root)) !== name) return done
  const tracked = isRemote ? await configure(['branch', `--set-upstream-to=${ref}`, '--', name]) : ''
  const status = await statusOf(root)
  if (isRefusal(status)) return status
  if (isRefusal(done))
    return { ...status, warning: `It switched, but the post-checkout hook failed.\n${done.message}` }
  return isRefusal(tracked)
    ? { ...status, warning: `It switched, but has no upstream. ${tracked.message}` }
    : status
}

async function findBranch(
  root: string,
  asked: string,
): Promise<{ name: string; ref: string; isRemote?: true } | Refusal> {
  const listed = await listBranches(root)
  if (isRefusal(listed)) return listed
  // `git switch -- -` would still mean the previous branch.
  if (listed.branches.includes(asked) && asked !== '-') return { name: asked, ref: `refs/heads/${asked}` }
  const found = listed.remoteBranches?.filter((each) => each === asked || localName(each) === asked) ?? []
  const [remote] = found
  if (!remote) return refuse('not_found', `There is no branch "${asked}".`)
  if (found.length > 1)
    return refuse('invalid', `Several remotes have "${asked}". Name one of: ${found.join(', ')}`)
  return { name: localName(remote), ref: `refs/remotes/${remote}`, isRemote: true }
}
