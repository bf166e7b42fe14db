import { type Action, type Refusal, refuse, refuseAgent, wayOutThrough, wayOutWording } from '@wireroom/rules'
import { loggable } from '../link/activity.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Targets } from './targets.ts'
import type { Tool, ToolCall } from './tool.ts'

/**
 * Shows people the call's exact arguments and its target. Resolves with nothing once one approves, if the rules still
 * allow it and the target has stayed the same.
 */
export async function askFirst(
  { graph, inbox }: Workspace,
  targets: Targets,
  tool: Tool,
  args: object,
  action: Action,
  call: ToolCall,
): Promise<Refusal | undefined> {
  const nodes = [call.agent, ...('node' in action ? [action.node] : [])]
  const [asker, target] = nodes.map((id) => graph.node(id)?.label)
  const node = graph.node(nodes[1] ?? '')
  const asked = node && targets.of(node, tool.name)
  const moved = new AbortController()
  function compare(): void {
    const now = node && graph.node(node.id)
    if (!now || targets.of(now, tool.name).key === asked?.key) return
    const message = `"${target}" now points at another path, server or page than when you asked, so nothing was done.`
    moved.abort(refuse('conflict', message, { node: now.id }))
  }
  const unwatch = node && targets.watch(node.id, compare)
  const signal = AbortSignal.any([call.signal, moved.signal])
  const wayOut = node && wayOutThrough(graph, call.agent, node)
  const answer = await inbox.ask(
    {
      kind: 'ask_first',
      nodes,
      title: `${asker} asks to use ${tool.name} on ${target}${asked?.name ? ` (${asked.name})` : ''}${wayOut ? `, which ${wayOutWording[wayOut]}` : ''}`,
      detail: { format: 'code', text: textOf(args) },
      choices: [
        { id: 'approve', label: 'Approve', style: 'primary' },
        { id: 'refuse', label: 'Refuse' },
      ],
    },
    signal,
    textOf(loggable(args, tool.unlogged)),
  )
  unwatch?.()
  if (!answer) return signal.reason as Refusal
  if (answer.choice === 'approve') {
    const refusal = await call.recheck()
    compare()
    return refusal ?? (moved.signal.reason as Refusal | undefined)
  }
  const reason = `${answer.by.name} refused this call, which is set to Ask first on "${target}".`
  return refuseAgent('forbidden', reason, 'ask you to call it again', nodes[1])
}

/** The item already names the Node. */
function textOf({ node, ...args }: { node?: unknown }): string {
  const [only, ...others] = Object.values(args)
  return typeof only === 'string' && others.length === 0 ? only : JSON.stringify(args, null, 2)
}
