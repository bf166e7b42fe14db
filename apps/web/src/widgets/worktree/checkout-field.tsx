import { worktreeOf } from '@wireroom/graph'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import type { NodeProps } from '../card/kind-view.ts'
import { WorktreePicker } from './worktree-picker.tsx'

/** The setting that moves a Node to another checkout. */
export function CheckoutField({ node }: NodeProps): ReactNode {
  const { edit } = useWorkspace()
  return (
    <WorktreePicker
      value={worktreeOf(node)}
      onChange={(worktree) => edit([{ op: 'configure', node: node.id, config: { worktree } }])}
    />
  )
}
