import type { NodeId } from '@wireroom/graph'
import { continueAgent } from '@wireroom/protocol'
import { StepForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStatus } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { IconButton, type IconButtonProps, toastRefusal, useAction } from '../../ui/controls/index.ts'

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
