import { expect } from 'vitest'
import type { AgentClient, Json } from './agent-client.ts'
import type { NodeSketch, Wireroom } from './wireroom.ts'

interface Question {
  title: string
  /** What the agent is told in the end. */
  outcome: Promise<Json>
  /** Only gives the answer, which does nothing if the question has been withdrawn. */
  answer(): Promise<unknown>
  /** Answers, and resolves with the outcome. */
  approve(): Promise<Json>
}

/** An agent whose every call to one Node asks first. */
export class Asker {
  private constructor(
    private readonly wireroom: Wireroom,
    private readonly agent: AgentClient,
    private readonly id: string,
    readonly node: string,
  ) {}

  /** `tool` is a Node to make, or the id of one. A Terminal has no connector. */
  static async of(wireroom: Wireroom, tool: NodeSketch | { id: string }, connector?: string): Promise<Asker> {
    const { Asker: agent } = await wireroom.build({ Asker: 'agent' })
    const isMade = typeof tool === 'object' && !('kind' in tool)
    const node = isMade ? tool.id : (await wireroom.build({ Tool: tool })).Tool
    await wireroom.batch(
      { op: 'connect', a: agent, b: node },
      { op: 'grant', agent, node, connectors: connector ? [connector] : [], askFirst: true },
    )
    return new Asker(wireroom, await wireroom.actAs(agent), agent, node)
  }

  async questions(): Promise<{ id: string; title: string }[]> {
    const { items } = await this.wireroom.api('GET W/inbox')
    return items.filter(({ kind, nodes }: Json) => kind === 'ask_first' && nodes[0] === this.id)
  }

  /** Makes the call, and resolves once it waits in the inbox. */
  async ask(operation: string, args: object = {}): Promise<Question> {
    const { agent, node, wireroom } = this
    const earlier = (await this.questions()).map(({ id }) => id)
    const outcome = agent.finish(
      operation.startsWith('terminal_')
        ? agent.call(operation, { node, ...args })
        : agent.operate(node, operation, args),
    )
    const find = async () => (await this.questions()).find(({ id }) => !earlier.includes(id))
    await expect.poll(find).toBeDefined()
    const { id, title = '' } = (await find()) ?? {}
    const answer = () => wireroom.request(`POST W/inbox/${id}/answer`, { choice: 'approve' })
    return { title, outcome, answer, approve: () => answer().then(() => outcome) }
  }
}
