import type { ReactNode } from 'react'
import { TerminalView } from '../../terminal/terminal-view.tsx'
import type { BodyProps } from '../kind-view.ts'
import { ExternalAgent } from './external-agent.tsx'

export default function AgentBody({ node, active }: BodyProps<'agent'>): ReactNode {
  return node.config.provider === 'external' ? (
    <ExternalAgent node={node} />
  ) : (
    <TerminalView node={node} active={active} />
  )
}
