import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { type CallToolResult, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js'

/** An answer from the product, which a test is about to assert on. */
export type Json = ReturnType<typeof JSON.parse>

/** A stock MCP client on an agent's endpoint. */
export class AgentClient {
  readonly mcp = new Client({ name: 'test', version: '1' })
  /** How many times the server has said that the tool list changed. */
  listChanges = 0

  private constructor(readonly endpoint: { url: string; token: string }) {}

  static async connect(endpoint: { url: string; token: string }): Promise<AgentClient> {
    const client = new AgentClient(endpoint)
    client.mcp.setNotificationHandler(ToolListChangedNotificationSchema, () => void client.listChanges++)
    const requestInit = { headers: { authorization: `Bearer ${endpoint.token}` } }
    await client.mcp.connect(new StreamableHTTPClientTransport(new URL(endpoint.url), { requestInit }))
    return client
  }

  /** The result's JSON. A refusal is `{error: {code, message}}`. */
  async call(name: string, args: object = {}): Promise<Json> {
    const { content, isError } = (await this.mcp.callTool({ name, arguments: { ...args } })) as CallToolResult
    const result = JSON.parse(content[0]?.type === 'text' ? content[0].text : '')
    if (Boolean(isError) !== 'error' in result)
      throw new Error(`isError is wrong for ${JSON.stringify(result)}`)
    return result
  }

  /** A connector's operation, through `connector_call`. */
  operate(node: string, operation: string, args: object = {}): Promise<Json> {
    return this.call('connector_call', { node, operation, arguments: args })
  }

  /** A call's answer, however many times it says that it is still pending. */
  async finish(call: Promise<Json>): Promise<Json> {
    const answer = await call
    return answer.pending ? this.finish(this.call('wait', { handle: answer.handle })) : answer
  }

  async toolNames(): Promise<string[]> {
    return (await this.mcp.listTools()).tools.map(({ name }) => name)
  }

  close(): Promise<void> {
    return this.mcp.close()
  }
}
