import { type CanvasNode, type Kind, type NodeId, pathOf } from '@wireroom/graph'
import { reconcile } from '../workspace/reconcile.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Files } from './files.ts'

/**
 * Calls `look` for each Node of these kinds: at first, when it gets another path, and when its file changes.
 * `signal` aborts when the Node no longer has that path.
 */
export function followSources<K extends Kind>(
  workspace: Workspace,
  files: Files,
  kinds: readonly K[],
  look: (node: CanvasNode<K>, signal: AbortSignal) => void,
): void {
  const followed = new Map<NodeId, { path: string | undefined; aborter: AbortController }>()
  reconcile(workspace, kinds, (id, node) => {
    const path = pathOf(workspace.graph.node(id))
    const before = followed.get(id)
    if (node && before && before.path === path) return
    before?.aborter.abort()
    followed.delete(id)
    if (!node) return

    const aborter = new AbortController()
    followed.set(id, { path, aborter })
    const lookNow = () => look((workspace.graph.node(id) ?? node) as CanvasNode<K>, aborter.signal)
    if (path !== undefined) files.watch(path, lookNow, aborter.signal)
    lookNow()
  })
}
