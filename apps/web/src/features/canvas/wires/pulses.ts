import { type Graph, type NodeId, slots } from '@wireroom/graph'
import type { AgentAction } from '@wireroom/protocol'
import { pathsFrom } from '@wireroom/rules'
import { Cell } from '../../../ui/state/cell.ts'
import type { Source } from '../../../ui/state/use-cell.ts'

export interface Pulse {
  refused: boolean
  /** The wire's place on the path, counted from the agent. */
  step: number
}

/** As long as the animations in `wire.module.css`. A refusal stays until it can have been noticed. */
export const pulseMs = { call: 1200, refused: 2600 }

/** The wires that calls are crossing, by their Connections' keys. */
export const pulses = new Cell<ReadonlyMap<string, Pulse>>(new Map())

/** Lights the path of each action. A lit wire is left alone, except by a refusal, so a flood draws no more than a trickle. */
export function showPulses(graph: Graph, agentActions: Source<AgentAction[]>): () => void {
  const routes = new Map<string, string[]>()
  function routeOf({ agent, node = agent }: AgentAction): string[] {
    const route = routes.get(`${agent} ${node}`) ?? wiresBetween(graph, agent, node)
    routes.set(`${agent} ${node}`, route)
    return route
  }

  function light(refused: boolean): void {
    const started = new Map<string, Pulse>()
    for (const agentAction of agentActions.get().filter((each) => each.refused === refused)) {
      for (const [step, key] of routeOf(agentAction).entries()) {
        const lit = pulses.get().get(key)
        if (!lit || (refused && !lit.refused)) started.set(key, { refused, step })
      }
    }
    if (started.size === 0) return
    pulses.set(new Map([...pulses.get(), ...started]))
    const end = () =>
      pulses.set(new Map([...pulses.get()].filter(([key, pulse]) => started.get(key) !== pulse)))
    setTimeout(end, refused ? pulseMs.refused : pulseMs.call)
  }

  const stops = [
    graph.subscribe(({ access }) => access && routes.clear()),
    agentActions.subscribe(() => [true, false].forEach(light)),
  ]
  return () => {
    for (const stop of stops) stop()
  }
}

/** The path that the Access panel gives. None leads to a Node out of reach. */
function wiresBetween(graph: Graph, agent: NodeId, node: NodeId): string[] {
  for (const [end, path] of graph.reaches(agent, node) ? pathsFrom(graph, agent) : []) {
    if (end === node) return path.slice(1).map((to, step) => slots.wire(path[step] ?? agent, to))
  }
  return []
}
