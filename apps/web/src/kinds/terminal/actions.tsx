import type { ReactNode } from 'react'
import { FindButton } from '../../terminal/find-button.tsx'
import { SessionActions } from '../../terminal/session-actions.tsx'
import type { NodeProps } from '../kind-view.ts'

export function TerminalActions({ node }: NodeProps<'terminal'>): ReactNode {
  return (
    <>
      <FindButton node={node} />
      <SessionActions node={node} />
    </>
  )
}
