import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { cli, startWireroom } from '../support/wireroom.ts'

/** Programs ask for pages by name, so a name that was released keeps answering. */
const released =
  `access agents architecture browser canvas cli connections databases docker files first-loop git
  guardrails http-api inbox keyboard limits mcp messages notes people performance schedules specifications
  supervising terminals`.split(/\s+/)

test('an agent with no wires searches and reads the manual, and nothing outside it', async () => {
  const wireroom = await startWireroom()
  onTestFinished(() => wireroom.dispose())
  const agent = await wireroom.actAs((await wireroom.build({ Lone: 'agent' })).Lone)

  const { results } = await agent.call('docs_search', { query: 'how long can a tool result be' })
  expect(results.map(({ excerpt }) => excerpt).join()).toContain('30,000')
  expect((await agent.call('docs_read', { page: 'docs/Limits.md#top' })).text).toMatch(/^# Limits/)
  for (const page of released) expect(await agent.call('docs_read', { page })).toMatchObject({ page })
  expect((await agent.call('docs_read', { page: '../README' })).error).toMatchObject({
    code: 'not_found',
    message: expect.stringContaining('limits'),
  })
})

test('`wireroom docs-mcp` serves the same two tools over stdio', async () => {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'docs-mcp'] }))
  onTestFinished(() => client.close())

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['docs_search', 'docs_read'])
  const page = await client.callTool({ name: 'docs_read', arguments: { page: 'limits' } })
  expect(JSON.parse(page.content[0].text).text).toMatch(/^# Limits/)
  const malformed = await client.callTool({ name: 'docs_search', arguments: {} })
  expect(malformed.isError).toBe(true)
  expect(JSON.parse(malformed.content[0].text).error.code).toBe('invalid')
})
