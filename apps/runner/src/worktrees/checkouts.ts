// Making and removing a worktree's folder and branch. Nothing here forces git, or deletes what git has no copy of.
import { existsSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { branchesOf, commitOf, currentBranch, git } from '../kinds/git/git.ts'
import { withoutHooks } from '../kinds/git/hooks.ts'

export interface Checkout {
  name: string
  /** The main checkout's project folder. */
  project: string
  root: string
}

const checkoutSeconds = 600
const branchOf = ({ name }: Checkout) => `wireroom/${name}`

/** The folder in which git keeps this worktree's HEAD, if git still knows the worktree. */
export async function gitFolderOf({ root }: Checkout): Promise<string | undefined> {
  if (!existsSync(join(root, '.git'))) return undefined
  const folder = await git(root, ['rev-parse', '--absolute-git-dir'])
  return isRefusal(folder) ? undefined : folder
}

/**
 * A branch that an earlier worktree of this name left is taken up again, and then `base` plays no part. It runs no
 * hook: the set-up does, which may be in a sandbox.
 */
export async function addCheckout(checkout: Checkout, base = 'HEAD'): Promise<Refusal | undefined> {
  const { project, root } = checkout
  const branch = branchOf(checkout)
  const branches = await branchesOf(project)
  if (isRefusal(branches)) return branches
  let target = [root, branch]
  if (!branches.includes(branch)) {
    const start = await commitOf(project, base)
    if (isRefusal(start)) {
      return branches.length === 0
        ? refuse('invalid', 'A worktree starts from a commit. Make the first one.')
        : start
    }
    target = ['-b', branch, root, start]
  }
  await clearAway(checkout)
  const added = await git(project, [...withoutHooks, 'worktree', 'add', '--quiet', ...target], {
    seconds: checkoutSeconds,
  })
  return isRefusal(added) ? added : undefined
}

export async function removeCheckout(checkout: Checkout): Promise<{ keptBranch?: string } | Refusal> {
  const { project, root } = checkout
  if (await gitFolderOf(checkout)) {
    const refusal = await checkNothingIsLost(checkout)
    if (refusal) return refusal
    const removed = await git(project, ['worktree', 'remove', root], { seconds: checkoutSeconds })
    if (isRefusal(removed)) return removed
  } else await clearAway(checkout)

  const branch = branchOf(checkout)
  const holders = await branchesOf(project, `--contains=refs/heads/${branch}`)
  if (isRefusal(holders)) return {}
  const kept = holders.length === 1 || isRefusal(await git(project, ['branch', '-D', branch]))
  return kept ? { keptBranch: branch } : {}
}

async function checkNothingIsLost({ name, root }: Checkout): Promise<Refusal | undefined> {
  // git's own check overlooks new files when `status.showUntrackedFiles` is off.
  const changes = await git(root, ['status', '--porcelain', '--untracked-files=normal'])
  if (isRefusal(changes)) return changes
  if (changes) return refuse('conflict', `"${name}" has uncommitted changes. Commit or discard them first.`)
  if (await currentBranch(root)) return undefined
  const holders = await branchesOf(root, '--contains=HEAD')
  if (isRefusal(holders)) return holders
  if (holders.length > 0) return undefined
  return refuse('conflict', `"${name}" has commits that are on no branch. Make a branch there first.`)
}

/** Frees the place of a worktree that lost its folder or its repository. Files left there are moved aside. */
async function clearAway({ project, root }: Checkout): Promise<void> {
  if (existsSync(root)) await rename(root, `${root}~${Date.now()}`)
  await git(project, ['worktree', 'remove', root])
}
