import type { ReactNode } from 'react'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import { TerminalView } from '../../widgets/terminal/terminal-view.tsx'
import { ExternalAgent } from './external-agent.tsx'

export default function AgentBody({ node, active }: BodyProps<'agent'>): ReactNode {
  return node.config.provider === 'external' ? (
    <ExternalAgent node={node} />
  ) : (
    <TerminalView node={node} active={active} />
  )
}
