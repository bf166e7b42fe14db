// What a scripted agent stands on: a terminal, its hooks and the real MCP endpoint, as any `custom` agent has.
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import type { NodeView } from '@wireroom/rules'

/** A tool's answer, in the fields that the scripts look at. */
export interface Answer {
  error?: { message: string }
  pending?: boolean
  handle?: string
  nodes?: NodeView[]
  text?: string
  reply?: string
  exitCode?: number
}

/** Plays one turn, and returns its last words. */
export type Script = (stage: Stage) => Promise<string>

/** A step was refused, so the rest of the script makes no sense. */
class Stopped extends Error {}

const { WIREROOM_MCP_URL = '', WIREROOM_MCP_TOKEN, WIREROOM_HOOK_URL = '' } = process.env
const headers = { authorization: `Bearer ${WIREROOM_MCP_TOKEN}` }
/** Slow enough for people to follow. */
const beatMs = 1200

const paint = (code: number) => (text: string) => `\x1b[${code}m${text}\x1b[0m`
const [dim, red, green] = [paint(2), paint(31), paint(32)]

export class Stage {
  readonly #mcp = new Client({ name: 'wireroom-demo', version: '1' })

  async say(text: string): Promise<void> {
    console.log(`\n${text}`)
    await sleep(beatMs)
  }

  /** Calls a tool on the Node with this label. A refusal is shown, and returned. */
  async attempt(tool: string, label: string, args: object = {}): Promise<Answer> {
    const { nodes } = await this.#call('layout_get', {})
    const node = nodes?.find((each) => each.label === label)?.id ?? label
    console.log(dim(`  ${tool === 'connector_call' ? 'agent_delegate' : tool} ${label}`))
    const answer = await this.#call(tool, { node, ...args })
    if (answer.error) console.log(red(indented(answer.error.message)))
    await sleep(beatMs)
    return answer
  }

  /** Like `attempt`, but a refusal ends the turn, as when someone has cut the wire. */
  async use(tool: string, label: string, args?: object): Promise<Answer> {
    const answer = await this.attempt(tool, label, args)
    if (answer.error) throw new Stopped(`I was refused on "${label}", so I stopped there.`)
    return answer
  }

  /** Plays the script once for each line that is typed or delivered. */
  async perform(script: Script): Promise<void> {
    await this.#mcp.connect(
      new StreamableHTTPClientTransport(new URL(WIREROOM_MCP_URL), { requestInit: { headers } }),
    )
    console.log(dim('A script, not a model. Its tool calls are real, and each is checked.\n'))
    const input = createInterface({ input: process.stdin, output: process.stdout, prompt: '> ' })
    input.on('SIGINT', () => process.exit())
    input.prompt()
    // Taken before the hook is awaited, or a line that came meanwhile would be dropped.
    const prompts = input[Symbol.asyncIterator]()
    await hook('SessionStart')
    for await (const prompt of prompts) {
      await hook('UserPromptSubmit', { prompt })
      const lastWords = await script(this).catch((error) => {
        if (error instanceof Stopped) return error.message
        throw error
      })
      console.log(`\n${green(lastWords)}`)
      console.log(dim('Cut a wire or set a Guardrail, then press Enter here to play it again.\n'))
      input.prompt()
      await hook('Stop', { last_assistant_message: lastWords })
    }
  }

  async #call(name: string, args: Record<string, unknown>): Promise<Answer> {
    const [first] = ((await this.#mcp.callTool({ name, arguments: args })) as CallToolResult).content
    const answer: Answer = JSON.parse(first?.type === 'text' ? first.text : '{}')
    return answer.pending ? this.#call('wait', { handle: answer.handle }) : answer
  }
}

/** Breaks lines between words, where a terminal would break them anywhere. */
function indented(text: string): string {
  const width = Math.max(20, (process.stdout.columns ?? 80) - 3)
  return text.replace(new RegExp(`(.{1,${width}})(?: |$)`, 'g'), '  $1\n').trimEnd()
}

async function hook(event: string, fields: object = {}): Promise<void> {
  const body = JSON.stringify({ hook_event_name: event, ...fields })
  await fetch(WIREROOM_HOOK_URL, { method: 'POST', headers, body })
}
