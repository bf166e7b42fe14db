import type { NodeId } from '@wireroom/graph'
import { Bot } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStatus } from '../../data/workspace/hooks.ts'
import { TimeAgo } from '../../ui/controls/index.ts'
import panes from './panes.module.css'

/** The foot of a tool Node, with the last thing that an agent did through it. `children` stand in until then. */
export function ToolUseLine({ node, children }: { node: NodeId; children?: ReactNode }): ReactNode {
  const toolUse = useStatus(node)?.toolUse
  if (!toolUse) return children && <div className={panes.foot}>{children}</div>
  return (
    <div className={panes.foot} role="status">
      <Bot size={14} />
      <span className={panes.fill}>
        <strong>{toolUse.by}</strong> {toolUse.did}
      </span>
      <TimeAgo at={toolUse.at} />
    </div>
  )
}
