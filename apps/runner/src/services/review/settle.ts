// What a merge and a push both start with: making sure that the commit to ship is what the person saw.
import { partsOfVersion, type Review, type Shipping } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { commit } from '../../platform/git/changes.ts'
import { git } from '../../platform/git/git.ts'
import { unstagingOnRefusal } from '../../platform/git/indexes.ts'
import { statusOf } from '../../platform/git/status.ts'
import { stageAll } from './snapshot.ts'

/** Answers with the commit to ship, which it makes first if uncommitted work is to go along. */
export async function settle(
  root: string,
  review: Review,
  { version, uncommitted, message, include = [] }: Shipping,
): Promise<{ head: string; isNew?: true } | Refusal> {
  const [seen, now] = [partsOfVersion(version), partsOfVersion(review.version)]
  if (seen.head !== now.head || seen.mergeBase !== now.mergeBase)
    return refuse('conflict', 'The branch has moved since you looked. Review its latest changes first.')
  if (seen.destination !== now.destination)
    return refuse(
      'conflict',
      'The branch, its base or its remote is another than when you looked. Look again.',
    )
  if (uncommitted === 'leave') return { head: seen.head }
  if (seen.tree !== now.tree)
    return refuse('conflict', 'Files have changed since you looked. Review the latest changes first.')
  const unknown = include.find((path) => !review.secrets?.includes(path))
  if (unknown !== undefined) return refuse('invalid', `${unknown} is not among the review's "secrets".`)
  if (review.uncommitted + include.length === 0) return { head: seen.head }
  if (uncommitted !== 'commit' || message === undefined) {
    const choices = 'Set "uncommitted" to "commit" and give a "message", or set it to "leave".'
    return refuse('invalid', `Some of this work is not committed. ${choices}`)
  }

  const status = await statusOf(root)
  if (isRefusal(status)) return status
  // Staging it would mark it as resolved, conflict markers and all.
  const conflicted = status.files.find(({ unstaged }) => unstaged === 'conflicted')
  if (conflicted)
    return refuse('conflict', `${conflicted.path} still has a conflict. Let the agent resolve it first.`)
  const made = await unstagingOnRefusal(root, async () => {
    const staged = await stageAll(root, { mergeBase: seen.mergeBase, include })
    return isRefusal(staged) ? staged : commit(root, { message }, { isPerson: true })
  })
  if (isRefusal(made)) return made

  const parent = await git(root, ['rev-parse', `${made.id}^`])
  const unseen = await git(root, ['diff-tree', '-r', '-z', '--name-only', seen.tree, made.id, '--'])
  const isAsSeen = !isRefusal(unseen) && unseen.split('\0').every((path) => !path || include.includes(path))
  if (parent === seen.head && isAsSeen) return { head: made.id, isNew: true }
  const cause = 'a hook or the agent changed files meanwhile'
  return refuse('conflict', `The work was committed, but ${cause}, so it went no further. Review it again.`)
}
