import type { NodeId } from '@wireroom/graph'
import {
  partsOfVersion,
  type Review,
  type ReviewComment,
  watchComments,
  watchReview,
} from '@wireroom/protocol'
import { useState } from 'react'
import { useStream } from '../live/hooks.ts'

const treeOf = ({ version }: Review) => partsOfVersion(version).tree

const isEmpty = ({ files }: Review) => files.length === 0

/**
 * An agent's changes, held still: a person merges what they read, so newer work waits until they ask for it.
 * After `expectCommit`, a version that differs only in being committed is taken without asking.
 */
export function useReview(node: NodeId) {
  const [review, setReview] = useState<Review>()
  const [latest, setLatest] = useState<Review>()
  const [problem, setProblem] = useState<string>()
  const [isCommitExpected, setCommitExpected] = useState(false)
  const [comments, setComments] = useState<ReviewComment[]>([])

  const down = useStream(watchReview, { node }, (item) => {
    if ('problem' in item) return setProblem(item.problem)
    setProblem(undefined)
    setLatest(item)
    const isSame = review?.version === item.version
    if (!review || isSame || isEmpty(review) || isEmpty(item)) setReview(item)
    else if (isCommitExpected && treeOf(review) === treeOf(item)) {
      setReview(item)
      setCommitExpected(false)
    }
  })
  useStream(watchComments, review ? { node, version: review.version } : null, setComments)

  return {
    review,
    comments,
    problem: down?.message ?? problem,
    isBehind: review?.version !== latest?.version,
    showLatest: () => setReview(latest),
    expectCommit: () => setCommitExpected(true),
  }
}
