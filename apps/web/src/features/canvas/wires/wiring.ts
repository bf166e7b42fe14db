import { type Graph, type Kind, type NodeId, pathOf, slots } from '@wireroom/graph'
import {
  claimsOn,
  isRefusal,
  type Op,
  type Operation,
  pairOf,
  planBatch,
  type Refusal,
} from '@wireroom/rules'
import { useMemo } from 'react'
import { useValue } from 'tldraw'
import { useWorkspace, type Workspace } from '../../../data/workspace/workspace.ts'
import type { NodeDraft } from '../../../widgets/card/kind-view.ts'
import { pairBetween } from '../chips/reading.ts'
import { wireId } from '../projection/shapes.ts'
import { type LooseWire, looseWire, openChip } from '../state.ts'
import { suggestVariable } from './variable-name.ts'

/** Wires two Nodes, with a suggested variable name if the pair needs one. */
export function connectOp(graph: Graph, a: NodeId, b: NodeId): Op<'connect'> {
  const pair = pairBetween(graph.node(a), graph.node(b))
  if (!pair?.rule.env) return { op: 'connect', a, b }
  const { first: source, second: terminal } = pair
  return {
    op: 'connect',
    a,
    b,
    env: suggestVariable(pathOf(source) ?? source.label, claimsOn(graph, terminal.id)),
  }
}

/** Wires a Node to one that the same batch creates as `$new`. */
export function connectNewOp(
  graph: Graph,
  from: NodeId,
  kind: Kind,
  draft: NodeDraft & { label: string },
): Op<'connect'> {
  const node = graph.node(from)
  if (!node || !pairOf(node.kind, kind)?.env) return { op: 'connect', a: from, b: '$new' }
  const path = pathOf(node) ?? String(draft.config?.path ?? draft.label)
  return { op: 'connect', a: from, b: '$new', env: suggestVariable(path, claimsOn(graph, from)) }
}

/** Asks the rules, and changes nothing. */
export function refusalOf({ graph, me }: Workspace, ...ops: Operation[]): Refusal | undefined {
  const plan = planBatch(graph, me, ops)
  return isRefusal(plan) ? plan : undefined
}

export function canWire(workspace: Workspace, a: NodeId, b: NodeId): boolean {
  return !workspace.graph.connection(a, b) && !refusalOf(workspace, connectOp(workspace.graph, a, b))
}

/** Makes the Connection, asks for the name that it needs first, or says why it cannot be. */
export function finishWire(workspace: Workspace, wire: LooseWire & { to: NodeId }): void {
  const { graph, edit } = workspace
  const op = connectOp(graph, wire.from, wire.to)
  looseWire.set(undefined)
  if (graph.connection(wire.from, wire.to)) openChip.set(wireId(slots.wire(wire.from, wire.to)))
  else if (op.env !== undefined) looseWire.set({ ...wire, needs: 'variable' })
  else void edit([op])
}

/** What a card is to the wire being dragged, if one is. */
export function useWireRole(id: NodeId): 'legal' | 'chosen' | 'refused' | undefined {
  const workspace = useWorkspace()
  const from = useValue('wire from', () => (looseWire.get()?.needs ? undefined : looseWire.get()?.from), [])
  const under = useValue('under the wire', () => looseWire.get()?.to === id, [id])
  const legal = useMemo(() => from !== undefined && canWire(workspace, from, id), [workspace, from, id])
  if (from === undefined || from === id) return undefined
  if (!legal) return 'refused'
  return under ? 'chosen' : 'legal'
}
