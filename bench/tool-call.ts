// What do the token, the barrier, the rules and the log add to a call on the MCP SDK?
import assert from 'node:assert/strict'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { AgentClient } from '../e2e/support/agent-client.ts'
import { startWireroom, type Wireroom } from '../e2e/support/wireroom.ts'
import { alternate, type Row, timeRow } from './measure.ts'

const calls = 4000

/** Reads the whole activity log, page by page. */
async function countLogged(wireroom: Wireroom, action: string): Promise<number> {
  let count = 0
  for (let page = await wireroom.api('GET W/activity'); ; ) {
    count += page.events.filter((event: { action: string }) => event.action === action).length
    if (!page.next) return count
    page = await wireroom.api(`GET W/activity?before=${page.next}`)
  }
}

export async function toolCall(): Promise<Row[]> {
  const wireroom = await startWireroom()
  const server = fork(new URL('bare-mcp-server.ts', import.meta.url))
  try {
    const [{ port }] = await once(server, 'message')
    const bare = await AgentClient.connect({ url: `http://127.0.0.1:${port}/mcp`, token: 'unread' })
    const ids = await wireroom.build({ Agent: 'agent', Note: 'note' }, 'Agent - Note')
    const agent = await wireroom.actAs(ids.Agent)
    const call = (client: AgentClient, tool: string) => async () =>
      assert.equal((await client.call(tool, { node: ids.Note })).text, '')

    const times = await alternate(calls, call(agent, 'note_read'), call(bare, 'nothing'))
    await bare.close()
    await sleep(1000)
    assert.equal(await countLogged(wireroom, 'note_read'), calls)
    return [timeRow('A checked, logged tool call, against a no-op tool on the bare MCP SDK', times, 1.5)]
  } finally {
    server.kill()
    await wireroom.dispose()
  }
}
