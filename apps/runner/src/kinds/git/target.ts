import { isRefusal } from '@wireroom/rules'
import type { Target } from '../../core/gate/targets.ts'
import { commitOf, currentBranch, git } from '../../platform/git/git.ts'

/** An approval holds for one repository, on one branch with one remote. New commits there do not end it. */
export async function targetIn(root: string, path: string | undefined): Promise<Target> {
  // `--get-url` dials nothing.
  const [branch, remote] = await Promise.all([currentBranch(root), git(root, ['ls-remote', '--get-url'])])
  const head = branch ?? (await commitOf(root, 'HEAD'))
  const place = branch
    ? `on the branch ${branch}`
    : isRefusal(head)
      ? ''
      : `at the commit ${head.slice(0, 8)}`
  return {
    name: [path, place].filter(Boolean).join(' '),
    key: JSON.stringify([root, isRefusal(remote) ? undefined : remote]),
  }
}
