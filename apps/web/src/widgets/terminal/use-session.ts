import type { NodeId } from '@wireroom/graph'
import type { NodeStatus, startSession } from '@wireroom/protocol'
import { useStatus } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { toastRefusal, useAction } from '../../ui/controls/index.ts'

interface SessionControl extends Pick<NodeStatus, 'session' | 'restartPending'> {
  canEdit: boolean
  busy: boolean
  control(method: typeof startSession): Promise<void>
}

/** A Node's session, and a way to start, stop or restart it. */
export function useSession(node: NodeId): SessionControl {
  const { live, canEdit } = useWorkspace()
  const status = useStatus(node)
  const { busy, run } = useAction()
  const control = (method: typeof startSession) => run(() => live.call(method, { node }).then(toastRefusal))
  return { session: status?.session, restartPending: status?.restartPending, canEdit, busy, control }
}
