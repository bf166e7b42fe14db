import type { CanvasNode, Change, Graph, History, Kind, NodeId } from '@wireroom/graph'
import type { Person } from '@wireroom/rules'
import { createContext, use, useMemo, useSyncExternalStore } from 'react'
import type { Awareness } from 'y-protocols/awareness'
import type { Doc } from 'yjs'
import { useSelection } from '../../ui/state/use-cell.ts'
import type { Live } from '../live/live.ts'
import type { Edit } from './edit.ts'
import type { Replica, Visitor } from './replica.ts'

export interface Workspace {
  id: string
  name: string
  me: Person & { color: string }
  /** False for a viewer, who sees everything and is offered no way to change it. */
  canEdit: boolean
  doc: Doc
  graph: Graph
  awareness: Awareness
  history: History
  replica: Replica
  live: Live
  edit: Edit
  /** Applies planned changes as this person, and grants nothing that they request of the runner's machine. */
  applyUngranted(changes: readonly Change[], gesture?: unknown): void
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined)

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext)
  if (!workspace) throw new Error('This component needs an open Workspace.')
  return workspace
}

export function useNode(id: NodeId): CanvasNode | undefined
export function useNode<K extends Kind>(id: NodeId, kind: K): CanvasNode<K> | undefined
export function useNode(id: NodeId, kind?: Kind): CanvasNode | undefined {
  const { graph } = useWorkspace()
  const node = useSyncExternalStore(useGraphSource().subscribe, () => graph.node(id))
  return kind && node?.kind !== kind ? undefined : node
}

/** Renders again when the result differs, compared deeply. Copy the graph's own sets and maps: they are live. */
export function useGraph<T>(select: (graph: Graph) => T): T {
  const { graph } = useWorkspace()
  return useSelection(useGraphSource(), () => select(graph))
}

/** False from when the page loses the server until it has it again. */
export function useIsOnline(): boolean {
  return useSelection(useWorkspace().replica.saves.state, (state) => state !== 'offline')
}

/** The other open pages. Without `select`, this renders again at each move of a pointer. */
export function usePresence(): Visitor[]
export function usePresence<T>(select: (visitors: Visitor[]) => T): T
export function usePresence(select = (visitors: Visitor[]): unknown => visitors): unknown {
  return useSelection(useWorkspace().replica.visitors, select)
}

function useGraphSource(): { get: () => number; subscribe: (listener: () => void) => () => void } {
  const { graph } = useWorkspace()
  return useMemo(
    () => ({ get: () => graph.version, subscribe: (listener: () => void) => graph.subscribe(listener) }),
    [graph],
  )
}
