// What do the token, the barrier, the rules and the log add to a call on the MCP SDK?
import assert from 'node:assert/strict'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { AgentClient } from '../../e2e/support/agent-client.ts'
import { startWireroom, type Wireroom } from '../../e2e/support/wireroom.ts'
import { alternate, type Row, timeRow } from '../support/measure.ts'

const calls = 3000

async function countLogged(wireroom: Wireroom): Promise<number> {
  const url = new URL(`/api/workspaces/${wireroom.workspace}/activity/export`, wireroom.url)
  const log = await fetch(url, { headers: { authorization: `Bearer ${wireroom.token}` } })
  return (await log.text()).split('"action":"note_read"').length - 1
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
    assert.equal(await countLogged(wireroom), calls)
    return [timeRow('A checked, logged tool call, against a no-op tool on the bare MCP SDK', times, 1.5)]
  } finally {
    server.kill()
    await wireroom.dispose()
  }
}
