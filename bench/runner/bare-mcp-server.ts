// The peer of `tool-call`: one tool that does nothing, on the MCP SDK alone. One server and one transport
// serve the whole session, and answer in plain JSON, which is the SDK's quickest way.
import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'

const mcp = new McpServer({ name: 'bare', version: '1' })
mcp.registerTool('nothing', {}, () => ({ content: [{ type: 'text', text: '{"text":""}' }] }))
const transport = new StreamableHTTPServerTransport({
  sessionIdGenerator: randomUUID,
  enableJsonResponse: true,
})
await mcp.connect(transport)

// The SDK's examples parse the body first, with Express. Left to the transport, it goes through a web stream.
const server = createServer((request, response) => {
  const chunks: Buffer[] = []
  request.on('data', (chunk) => chunks.push(chunk))
  request.on('end', () => {
    const body = chunks.length > 0 ? JSON.parse(Buffer.concat(chunks).toString()) : undefined
    void transport.handleRequest(request, response, body)
  })
})
server.listen(0, '127.0.0.1', () => process.send?.(server.address() ?? {}))
process.on('disconnect', () => process.exit())
