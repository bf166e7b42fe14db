import type { NodeId } from '@wireroom/graph'
import {
  partsOfVersion,
  type Review,
  type ReviewComment,
  watchComments,
  watchReview,
} from '@wireroom/protocol'
import { useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'

const treeOf = ({ version }: Review) => partsOfVersion(version).tree

/** With no remote before, nobody can have meant a push for another. */
function onlyGainedRemote(earlier: Review, later: Review): boolean {
  const withoutRemote = ({ version, branch, base }: Review) =>
    JSON.stringify({ ...partsOfVersion(version), destination: [branch, base] })
  return !earlier.remote && withoutRemote(earlier) === withoutRemote(later)
}

const isEmpty = ({ files }: Review) => files.length === 0

interface HeldReview {
  review: Review | undefined
  comments: ReviewComment[]
  problem: string | undefined
  isBehind: boolean
  showLatest(): void
  expectMove(): void
}

/**
 * An agent's changes, held still: a person merges what they read, so newer work waits until they ask for it. An
 * empty review has nothing to hold, unless they are about to ship it. After `expectMove`, which is for their own
 * commit or merge, the next version with the same files is taken without asking.
 */
export function useReview(node: NodeId, isShipping: boolean): HeldReview {
  const [review, setReview] = useState<Review>()
  const [latest, setLatest] = useState<Review>()
  const [problem, setProblem] = useState<string>()
  const [isMoveExpected, setMoveExpected] = useState(false)
  const [comments, setComments] = useState<ReviewComment[]>([])

  if (latest && latest !== review) {
    if (!review || review.version === latest.version) setReview(latest)
    else if (onlyGainedRemote(review, latest)) showLatest()
    else if (isMoveExpected && treeOf(review) === treeOf(latest)) showLatest()
    else if (!isShipping && (isEmpty(review) || isEmpty(latest))) showLatest()
  }
  function showLatest(): void {
    setReview(latest)
    setMoveExpected(false)
  }

  const down = useStream(watchReview, { node }, (item) => {
    setProblem('problem' in item ? item.problem : undefined)
    if (!('problem' in item)) setLatest(item)
  })
  useStream(watchComments, review ? { node, version: review.version } : null, setComments)

  return {
    review,
    comments,
    problem: down?.message ?? problem,
    isBehind: review?.version !== latest?.version,
    showLatest,
    expectMove: () => setMoveExpected(true),
  }
}
