import { type CanvasNode, type Graph, kinds } from '@wireroom/graph'
import { isRefusal, writtenSources } from '@wireroom/rules'
import { useCallback } from 'react'
import { useFrame } from '../../data/frame/frame-context.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { labelFor } from '../../widgets/files/paths.ts'

export function nodeShowing(
  graph: Graph,
  path: string,
  worktree: string | undefined,
): CanvasNode | undefined {
  return [...graph.ofKind('spec'), ...graph.ofKind('file')].find(
    ({ config }) => config.path === path && config.worktree === worktree,
  )
}

/** Jumps to the Node that shows a file of this checkout, and adds a File if there is none. */
export function useShowFile(worktree: string | undefined): (path: string) => Promise<void> {
  const { graph, edit } = useWorkspace()
  const { canvas, showNode } = useFrame()
  return useCallback(
    async (written) => {
      const { path } = writtenSources.resolve(written)
      const shown = nodeShowing(graph, path, worktree)
      if (shown) return showNode(shown.id)
      const spot = canvas?.freeSpot(kinds.file.size)
      const box = spot && { x: spot.x, y: spot.y }
      const added = await edit([
        { op: 'create', ref: 'new', kind: 'file', label: labelFor(path), config: { path, worktree }, box },
      ])
      if (!isRefusal(added) && added.refs.new) showNode(added.refs.new)
    },
    [graph, edit, canvas, showNode, worktree],
  )
}
