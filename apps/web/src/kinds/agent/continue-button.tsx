import type { NodeId } from '@wireroom/graph'
import { continueAgent } from '@wireroom/protocol'
import { StepForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton, type IconButtonProps, toastRefusal, useAction } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import { useStatus } from '../../live/hooks.ts'

/** Shows only while the agent is Interrupted. */
export function ContinueButton({
  node,
  ...props
}: { node: NodeId } & Pick<IconButtonProps, 'label' | 'size'>): ReactNode {
  const { live, canEdit } = useWorkspace()
  const state = useStatus(node)?.summary?.state
  const { busy, run } = useAction()
  if (state !== 'interrupted' || !canEdit) return null
  const send = () => run(() => live.call(continueAgent, { node }).then(toastRefusal))
  return <IconButton {...props} icon={StepForward} disabled={busy} onClick={send} />
}
