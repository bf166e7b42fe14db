import { pathOf } from '@wireroom/graph'
import { type Action, type Refusal, refuse, refuseAgent, wayOutThrough, wayOutWording } from '@wireroom/rules'
import { loggable } from '../link/activity.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Tool, ToolCall } from './tool.ts'

/** Shows people the call's exact arguments. Resolves with nothing once one approves and the rules still allow it. */
export async function askFirst(
  { graph, inbox }: Workspace,
  tool: Tool,
  args: object,
  action: Action,
  call: ToolCall,
): Promise<Refusal | undefined> {
  const nodes = [call.agent, ...('node' in action ? [action.node] : [])]
  const [asker, target] = nodes.map((id) => graph.node(id)?.label)
  const source = () => ('node' in action ? pathOf(graph.node(action.node)) : undefined)
  const asked = source()
  const node = graph.node(nodes[1] ?? '')
  const wayOut = node && wayOutThrough(graph, call.agent, node)
  const answer = await inbox.ask(
    {
      kind: 'ask_first',
      nodes,
      title: `${asker} asks to use ${tool.name} on ${target}${asked === undefined ? '' : ` (${asked})`}${wayOut ? `, which ${wayOutWording[wayOut]}` : ''}`,
      detail: { format: 'code', text: textOf(args) },
      choices: [
        { id: 'approve', label: 'Approve', style: 'primary' },
        { id: 'refuse', label: 'Refuse' },
      ],
    },
    call.signal,
    textOf(loggable(args, tool.unlogged)),
  )
  if (!answer) return call.signal.reason as Refusal
  if (answer.choice === 'approve') {
    const refusal = await call.recheck()
    if (refusal || source() === asked) return refusal
    // An approval is for one file. A Code Node's can be changed meanwhile, by this very agent.
    const message = `"${target}" now points at another path than when you asked, so nothing was done.`
    return refuse('conflict', message, { node: nodes[1] })
  }
  const reason = `${answer.by.name} refused this call, which is set to Ask first on "${target}".`
  return refuseAgent('forbidden', reason, 'ask you to call it again', nodes[1])
}

/** The item already names the Node. */
function textOf({ node, ...args }: { node?: unknown }): string {
  const [only, ...others] = Object.values(args)
  return typeof only === 'string' && others.length === 0 ? only : JSON.stringify(args, null, 2)
}
