// `wireroom docs-mcp`: the manual's two tools, alone, over stdio.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { refuse, refuseInput } from '@wireroom/rules'
import { version } from '../../../../package.json'
import { manualTools } from '../services/manual/tools.ts'
import { contentOf, describe } from '../services/mcp/format.ts'

const tools = manualTools()
const server = new Server({ name: 'wireroom-docs', version }, { capabilities: { tools: {} } })
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(describe) }))
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  const tool = tools.find(({ name }) => name === params.name)
  if (!tool) return contentOf(refuse('not_found', `There is no tool "${params.name}".`))
  const { data, error } = tool.input.safeParse(params.arguments ?? {})
  return contentOf(error ? refuseInput(error) : await tool.run(data))
})
await server.connect(new StdioServerTransport())
