import type { NodeId } from '@wireroom/graph'
import type { RepositoryState } from '@wireroom/protocol'

export interface RepositoryProps {
  node: NodeId
  repository: Extract<RepositoryState, { state: 'ready' }>
}

/** For a call that runs the repository's hooks. */
export const hookPatience = { deadlineMs: 11 * 60_000 }
