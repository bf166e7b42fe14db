// The mark that ends reach at a Node: where it is set, and where it shows.
import type { CanvasNode } from '@wireroom/graph'
import { OctagonMinus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Badge, MenuItem } from '../../ui/controls/index.ts'

export const endsReachHint = 'Agents still use this Node, but reach nothing else through it.'

export function EndsReachBadge({ node }: { node: CanvasNode }): ReactNode {
  if (node.config.passesReach) return null
  return (
    <Badge title={endsReachHint}>
      <OctagonMinus size={11} />
      Ends reach
    </Badge>
  )
}

export function EndsReachItem({ node: { id, config } }: { node: CanvasNode }): ReactNode {
  const { edit } = useWorkspace()
  const toggle = () => edit([{ op: 'configure', node: id, config: { passesReach: !config.passesReach } }])
  return (
    <MenuItem icon={OctagonMinus} checked={!config.passesReach} onSelect={toggle}>
      End reach here
    </MenuItem>
  )
}
