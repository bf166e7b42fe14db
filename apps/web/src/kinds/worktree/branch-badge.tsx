import type { NodeId } from '@wireroom/graph'
import type { Worktree } from '@wireroom/protocol'
import { GitBranch } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '../../controls/index.ts'
import { useStatus } from '../../live/hooks.ts'
import styles from './worktree.module.css'

export const worktreeStates: Record<Worktree['state'], { tone: Tone; note?: string }> = {
  ready: { tone: 'neutral' },
  preparing: { tone: 'busy', note: 'setting up' },
  'setup-failed': { tone: 'failed', note: 'set-up failed' },
  failed: { tone: 'failed', note: 'unavailable' },
}

/** The branch of the worktree that a Node works in, if it does. */
export function BranchBadge({ node }: { node: NodeId }): ReactNode {
  const worktree = useStatus(node)?.worktree
  if (!worktree) return null
  const { name, branch = name, state, problem } = worktree
  const { tone, note } = worktreeStates[state]
  return (
    <Badge tone={tone} className={styles.branch} title={problem ?? `In the worktree "${name}"`}>
      <GitBranch size={11} />
      <span>{note ? `${branch} · ${note}` : branch}</span>
    </Badge>
  )
}
