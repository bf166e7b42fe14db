import type { Agents } from '../kinds/agent/agents.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** Interrupts all at once, so that an agent that is slow to stop keeps no other going. */
export function interruptOnPause({ pause, graph, log }: Workspace, agents: Agents): void {
  pause.on('pause', (by) => {
    for (const { id } of graph.ofKind('agent').filter(({ id }) => agents.runOf(id))) {
      agents.interrupt(id, by).then(
        (refusal) => refusal && agents.runOf(id) && pause.reportUnstopped(id),
        (err) => log.error({ err, agent: id }, 'An agent could not be interrupted'),
      )
    }
  })
}
