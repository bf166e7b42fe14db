import type { NodeId } from '@wireroom/graph'
import type { startSession } from '@wireroom/protocol'
import { useState } from 'react'
import { toastRefusal } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { useStatus } from '../live/hooks.ts'

/** A Node's session, and a way to start, stop or restart it. */
export function useSession(node: NodeId) {
  const { live, canEdit } = useWorkspace()
  const status = useStatus(node)
  const [busy, setBusy] = useState(false)
  async function control(method: typeof startSession): Promise<void> {
    setBusy(true)
    toastRefusal(await live.call(method, { node }))
    setBusy(false)
  }
  return { session: status?.session, restartPending: status?.restartPending, canEdit, busy, control }
}
