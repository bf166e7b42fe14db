// Any editor can write the document, so what it says of the runner's machine is only a request. Each request spells
// out all that its grant depends on, and is a different request as soon as any of that changes.
import {
  type CanvasNode,
  dormantField,
  type Graph,
  type NodeId,
  pathOf,
  type RequestType,
  requestKey,
  settingKey,
  slots,
  worktreeOf,
} from '@wireroom/graph'
import { nameOf } from '../actor.ts'
import type { Operation } from '../batch/operations.ts'
import { grantOf, operationsOf } from '../decide/grants.ts'
import { isConfined } from '../decide/ways-out.ts'
import { exposureOf, neighboursOf, type Wired } from './exposure.ts'

/** A Graph, or the draft of a batch. */
export type Requesting = Wired & Pick<Graph, 'requested' | 'fields' | 'lives'>

export interface MachineRequest {
  type: RequestType
  /** Stays the same while the terms change. */
  key: string
  node: NodeId
  /** Exactly what a grant is for. It includes the key. */
  terms: string
  /** False while it asks for nothing beyond a sandbox, so that any editor may make it. */
  needed: boolean
  /** What it asks to do, for people to read: it follows "asks to". */
  wish: string
  /** The settings that a person should see before granting it. */
  shown?: Record<string, unknown>
  /** The slot or the field whose writing asks for it outright. */
  writtenAt: string
  /** Takes it out of the document. */
  withdrawal: Operation
}

type Details = Pick<MachineRequest, 'wish' | 'shown' | 'writtenAt' | 'withdrawal'> & {
  about?: string[]
  terms?: unknown
  /** The other Nodes that it is about, whose deletion ends it too. */
  others?: NodeId[]
  needed?: boolean
}

export function requestsOf(graph: Requesting, id: NodeId): MachineRequest[] {
  const node = graph.node(id)
  switch (node?.kind) {
    case 'agent':
      return [...confinementRequests(graph, node), ...wireRequests(graph, node)]
    case 'terminal':
      return [...confinementRequests(graph, node), ...variableRequests(graph, node)]
    case 'schedule':
      return scheduleRequests(graph, node)
    case 'docker':
      return socketRequests(graph, node)
    default:
      return []
  }
}

/** The Nodes whose requests may differ once these have changed. */
export function requestersNear(graph: Requesting, changed: Iterable<NodeId>): Set<NodeId> {
  const found = new Set<NodeId>()
  for (const id of changed) {
    found.add(id)
    const isSource = pathOf(graph.node(id)) !== undefined
    for (const { id: other, kind } of neighboursOf(graph, id)) {
      if (kind === 'schedule' || (isSource && kind === 'terminal')) found.add(other)
    }
  }
  return found
}

export const fieldName = (node: NodeId, key: string): string => `${node}/${key}`

function request(graph: Requesting, type: RequestType, node: NodeId, details: Details): MachineRequest {
  const { about = [], terms, others = [], needed = true, ...rest } = details
  const key = requestKey(type, node, ...about)
  const lives = [node, ...others].map((id) => graph.lives(id))
  return {
    type,
    key,
    node,
    needed,
    terms: `${JSON.stringify([key, terms])}\n${JSON.stringify(lives)}`,
    ...rest,
  }
}

/** What a request's terms have in common before a Node is deleted and after it is restored. */
export const acrossLives = (terms: string): string => terms.split('\n', 1).join()

const configure = (node: NodeId, config: Record<string, unknown>): Operation => ({
  op: 'configure',
  node,
  config,
})

const programSettings = [
  'provider',
  'command',
  'args',
  'shell',
  'cwd',
  'worktree',
  'model',
  'permissionMode',
  'role',
]

/** The settings that decide what the Node runs. Of an external agent, Wireroom runs nothing. */
function programOf({ config }: CanvasNode<'agent' | 'terminal'>): Record<string, unknown> {
  const names = 'provider' in config && config.provider === 'external' ? ['provider'] : programSettings
  return Object.fromEntries(names.map((name) => [name, (config as Record<string, unknown>)[name]]))
}

function confinementRequests(graph: Requesting, node: CanvasNode<'agent' | 'terminal'>): MachineRequest[] {
  const { id } = node
  const creators = graph.creatorsOf(id)
  const [sandbox, hosts] = [graph.requested(id, 'sandbox'), graph.requested(id, 'hosts')]
  const program = request(graph, 'program', id, {
    terms: [node.kind, sandbox, creators, programOf(node)],
    needed: !sandbox || !graph.machine.confines,
    wish: 'run with no sandbox',
    shown: programOf(node),
    writtenAt: slots.setting(id, 'sandbox'),
    withdrawal: configure(id, { sandbox: true }),
  })
  const network = request(graph, 'network', id, {
    terms: creators,
    wish: "use the machine's whole network",
    writtenAt: slots.setting(id, 'network'),
    withdrawal: configure(id, { network: null }),
  })
  const granted = hosts.filter((host) => graph.machine.hasGranted(requestKey('host', id, host)))
  return [
    program,
    ...(graph.requested(id, 'network') === 'open' ? [network] : []),
    ...hosts.map((host) =>
      request(graph, 'host', id, {
        about: [host],
        wish: `dial ${host}`,
        writtenAt: slots.setting(id, 'hosts'),
        withdrawal: configure(id, { hosts: granted }),
      }),
    ),
  ]
}

/** What a wire lends an agent is lent to its program as it is now. */
function wireRequests(graph: Requesting, agent: CanvasNode<'agent'>): MachineRequest[] {
  return neighboursOf(graph, agent.id).flatMap((other) => {
    const connection = graph.connection(agent.id, other.id)
    const { unasked, ...grant } = grantOf(connection, agent.id, other.kind)
    if (!unasked && other.kind !== 'docker') return []
    const onWire = (type: RequestType, wish: string, kept: object, ...about: string[]) =>
      request(graph, type, agent.id, {
        about: [other.id, ...about],
        terms: programOf(agent),
        others: [other.id],
        wish,
        shown: programOf(agent),
        writtenAt: slots.wire(agent.id, other.id),
        withdrawal: { op: 'grant', agent: agent.id, node: other.id, connectors: [], unasked: false, ...kept },
      })

    if (other.kind !== 'docker') return onWire('unasked', `use ${nameOf(other)} without asking first`, grant)
    return [...operationsOf(connection, agent.id, 'docker')].flatMap(([operation, { askFirst }]) => {
      const types: RequestType[] = askFirst ? ['operation'] : ['operation', 'unasked_operation']
      return types.map((type) => onWire(type, `use ${operation} on ${nameOf(other)}`, {}, operation))
    })
  })
}

function variableRequests(graph: Requesting, { id }: CanvasNode<'terminal'>): MachineRequest[] {
  return neighboursOf(graph, id).flatMap((source) => {
    const env = graph.connection(id, source.id)?.env
    if (env === undefined || pathOf(source) === undefined) return []
    return request(graph, 'variable', id, {
      about: [source.id],
      terms: [env, pathOf(source), worktreeOf(source)],
      needed: !isConfined(graph, id),
      wish: `set $${env} to the path of "${pathOf(source)}"`,
      writtenAt: slots.wire(id, source.id),
      withdrawal: { op: 'disconnect', a: id, b: source.id },
    })
  })
}

function scheduleRequests(graph: Requesting, schedule: CanvasNode<'schedule'>): MachineRequest[] {
  const { id, config } = schedule
  const { paused, passesReach, ...settings } = config
  const { paused: resumedBy, ...authors } = schedule.authors
  const targets = neighboursOf(graph, id)
  const targetIds = targets.map((target) => target.id).sort()
  const wiredBy = [...graph.connectionsOf(id)].flatMap(({ wires }) => wires.map(({ by }) => by))
  // What an agent set up is held to that agent's access, so a grant must not outlast the record of it.
  const agents = [...Object.values(authors), ...wiredBy].flatMap((by) => (by?.type === 'agent' ? by.id : []))
  const exposed = targets.find((target) => exposureOf(graph, target))
  const common = {
    needed: exposed !== undefined,
    wish: `deliver to ${exposed ? nameOf(exposed) : 'its target'}`,
    shown: { payload: config.payload, cron: config.cron, at: config.at },
    withdrawal: { op: 'disconnect', a: id, b: exposed?.id ?? id } as const,
  }
  const delivery = request(graph, 'schedule', id, {
    ...common,
    terms: [settings, targetIds, [...new Set(agents)].sort()],
    others: targetIds,
    writtenAt: fieldName(id, settingKey('payload')),
  })
  const active = request(graph, 'schedule_active', id, {
    ...common,
    terms: [targetIds, resumedBy?.type === 'agent' && resumedBy.id],
    writtenAt: fieldName(id, settingKey('paused')),
  })
  return paused ? [delivery] : [delivery, active]
}

function socketRequests(graph: Requesting, { id, config }: CanvasNode<'docker'>): MachineRequest[] {
  // An imported socket asks for nothing until a person confirms it.
  if (config.socket === undefined || graph.fields(id)?.[dormantField] === true) return []
  return [
    request(graph, 'socket', id, {
      terms: config.socket,
      wish: `connect to ${config.socket}`,
      writtenAt: fieldName(id, settingKey('socket')),
      withdrawal: configure(id, { socket: null }),
    }),
  ]
}
