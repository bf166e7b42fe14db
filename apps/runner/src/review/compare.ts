import type { Review } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git } from '../kinds/git/git.ts'
import { entriesOf } from './files.ts'
import { tryMerge } from './merge.ts'
import { type glanceAt, takeSnapshot } from './snapshot.ts'

export type Glance = Exclude<Awaited<ReturnType<typeof glanceAt>>, Refusal>

export interface Base {
  name?: string
  tip: string
  isBranch?: boolean
}

/** What a checkout holds that its base does not, committed or not, and whether that would merge. */
export async function compare(
  root: string,
  glance: Glance & { head: string },
  base: Base,
  worktree: string | undefined,
): Promise<Review | Refusal> {
  const { head, branch } = glance
  const mergeBase = await git(root, ['merge-base', base.tip, head], { succeeds: [0, 1] })
  if (isRefusal(mergeBase)) return mergeBase
  if (!mergeBase) return refuse('invalid', `This checkout and ${base.name} have no commit in common.`)
  const snapshot = await takeSnapshot(root)
  if (isRefusal(snapshot)) return snapshot
  const { tree, secrets } = snapshot
  const version = [mergeBase, head, tree].join('.')

  const unmergeable = obstacleToMerge(glance, base, worktree)
  const [entries, commits, changed, trial] = await Promise.all([
    entriesOf(root, version),
    git(root, ['rev-list', '--count', `${base.tip}..${head}`, '--']),
    git(root, ['diff-tree', '-r', '-z', '--name-only', head, tree, '--']),
    unmergeable || mergeBase === base.tip ? undefined : tryMerge(root, base.tip, head),
  ])
  if (isRefusal(entries)) return entries
  if (isRefusal(commits)) return commits
  if (isRefusal(changed)) return changed
  const uncommitted = new Set(changed.split('\0').filter(Boolean))
  return {
    version,
    worktree,
    branch,
    base: base.name,
    commits: Number(commits),
    uncommitted: uncommitted.size,
    files: entries.map(({ blobs, ...file }) => ({
      ...file,
      uncommitted: uncommitted.has(file.path) || undefined,
    })),
    secrets: secrets.length > 0 ? secrets : undefined,
    conflicts: isRefusal(trial) ? [] : (trial?.conflicts ?? []),
    unmergeable: isRefusal(trial) ? trial.message : unmergeable,
  }
}

function obstacleToMerge({ branch }: Glance, base: Base, worktree: string | undefined): string | undefined {
  if (!worktree) return 'It works in the main checkout, so it has no branch of its own to merge.'
  if (!branch) return 'Its worktree is on no branch, as during a rebase. Let it finish first.'
  if (!base.isBranch) return `Its base, ${base.name}, is not a local branch. Push instead.`
  return branch === base.name ? `It works on ${branch} itself, so there is nothing to merge.` : undefined
}
