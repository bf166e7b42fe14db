import type { ReactNode } from 'react'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { FindButton } from '../../widgets/terminal/find-button.tsx'
import { SessionActions } from '../../widgets/terminal/session-actions.tsx'

export function TerminalActions({ node }: NodeProps<'terminal'>): ReactNode {
  return (
    <>
      <FindButton node={node} />
      <SessionActions node={node} />
    </>
  )
}
