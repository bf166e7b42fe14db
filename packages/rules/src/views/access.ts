// What an agent can do, for people to read. Every answer is `decide`'s own, so the two cannot disagree.
import { applyChanges, type CanvasNode, type Graph, type Kind, type NodeId } from '@wireroom/graph'
import type { Person } from '../actor.ts'
import type { Op } from '../batch/operations.ts'
import { planBatch } from '../batch/plan.ts'
import { type Action, decide } from '../decide/decide.ts'
import { isRefusal } from '../refusal.ts'
import { fork } from '../replicas/fork.ts'
import { operationsFor } from '../tables/connectors.ts'

export interface Ability {
  /** `read`, `write`, or the name of an operation. */
  name: string
  askFirst: boolean
}

/** Something that can act for the agent, beyond what its wires bind. */
export type Exit = 'shell' | 'peer' | 'docker'

export interface NodeAccess {
  node: NodeId
  /** One of the shortest, from the agent to the Node, with both ends. */
  path: NodeId[]
  abilities: Ability[]
  exit?: Exit
}

export interface AccessShift {
  agent: NodeId
  gains: Pick<NodeAccess, 'node' | 'abilities'>[]
  losses: Pick<NodeAccess, 'node' | 'abilities'>[]
}

const exits: Partial<Record<Kind, { exit: Exit; through: string[] }>> = {
  terminal: { exit: 'shell', through: ['write'] },
  agent: { exit: 'peer', through: ['agent_send'] },
  docker: { exit: 'docker', through: ['docker_create_container', 'docker_compose'] },
}

export function abilitiesOf(graph: Graph, agent: NodeId, { id: node, kind }: CanvasNode): Ability[] {
  const actions: Action[] = [
    { type: 'read', node },
    { type: 'write', node },
    ...operationsFor(kind).map((operation): Action => ({ type: 'operate', node, operation })),
  ]
  return actions.flatMap((action) => {
    const verdict = decide(graph, { type: 'agent', id: agent }, action)
    const name = action.type === 'operate' ? action.operation : action.type
    return verdict.ok ? { name, askFirst: verdict.askFirst } : []
  })
}

/** Every other Node in the agent's reach, the nearest first. */
export function accessOf(graph: Graph, agent: NodeId): NodeAccess[] {
  if (!graph.node(agent, 'agent')) return []
  const paths = new Map([[agent, [agent]]])
  for (const [id, path] of paths) {
    // Sorted, so that everyone is shown the same one of two equal paths.
    for (const next of [...graph.neighbours(id)].sort())
      if (!paths.has(next)) paths.set(next, [...path, next])
  }
  return [...paths].flatMap(([id, path]) => {
    const node = graph.node(id)
    if (!node || id === agent) return []
    const abilities = abilitiesOf(graph, agent, node)
    const way = exits[node.kind]
    const isExit = way && abilities.some(({ name }) => way.through.includes(name))
    return { node: id, path, abilities, ...(isExit && { exit: way.exit }) }
  })
}

/**
 * Who would gain and lose what if the person added or cut this wire: nobody, if the rules would refuse it.
 * The edit is tried on a copy of the document, so ask once for each wire and not for each frame.
 */
export function shiftsOf(before: Graph, person: Person, op: Op<'connect' | 'disconnect'>): AccessShift[] {
  const plan = planBatch(before, person, [op])
  if (isRefusal(plan)) return []
  const after = fork(before)
  applyChanges(after, plan.changes)

  const ends = [op.a, op.b]
  const concerned = new Set([before, after].flatMap((graph) => ends.flatMap((end) => [...graph.reach(end)])))
  const nodes = [...concerned].flatMap((id) => before.node(id) ?? [])
  const agents = nodes.filter(({ kind }) => kind === 'agent')
  return agents.flatMap(({ id: agent }) => {
    // Besides reach, a wire carries the connectors of its ends, and bears on a path that an agent chose.
    const touched = nodes.filter(
      ({ id, authors }) =>
        before.reaches(agent, id) !== after.reaches(agent, id) ||
        (ends.includes(agent) && ends.includes(id)) ||
        authors.path?.type === 'agent',
    )
    const onlyIn = (graph: Graph, other: Graph) =>
      touched.flatMap((node) => {
        const held = abilitiesOf(graph, agent, node)
        const common = held.length > 0 ? abilitiesOf(other, agent, node) : []
        // Being rid of Ask first is a gain, and getting it is a loss.
        const abilities = held.filter(
          ({ name, askFirst }) => !common.some((each) => each.name === name && (askFirst || !each.askFirst)),
        )
        return abilities.length > 0 ? { node: node.id, abilities } : []
      })
    const [gains, losses] = [onlyIn(after, before), onlyIn(before, after)]
    return gains.length + losses.length > 0 ? { agent, gains, losses } : []
  })
}
