// Continuing a turn that was cut short, when that turn was a peer's delegation.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { AgentDriver } from '../support/agent-driver.ts'
import { hookedAgent } from '../support/hooked-agent.ts'
import { openLive } from '../support/live-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const wireroom = await startWireroom()
afterAll(() => wireroom.dispose())

/** An agent at work on a task that it never finishes, and the peer that waits for it. */
async function delegated() {
  const args = ['-e', `require('fs').writeFileSync('pid', String(process.pid));${hookedAgent.args[1]}`]
  const ids = await wireroom.build(
    { Lead: 'agent', Busy: { ...hookedAgent, args, sandbox: false } },
    'Lead - Busy',
  )
  await wireroom.batch({ op: 'grant', agent: ids.Lead, node: ids.Busy, connectors: ['agent-full-access'] })
  const lead = await wireroom.actAs(ids.Lead)
  const busy = new AgentDriver(wireroom, await openLive(wireroom), ids.Busy)
  await busy.is('idle')
  const outcome = lead.operate(ids.Busy, 'agent_delegate', { text: 'Work for ever' }).catch(() => {})
  const task = async () => (await wireroom.api(`GET W/messages?agent=${ids.Busy}`)).messages[0]
  await expect.poll(task).toMatchObject({ state: 'delivered' })
  return { lead, busy, outcome, task: await task() }
}

async function crashAndStart(agent: AgentDriver): Promise<void> {
  process.kill(Number(readFileSync(join(wireroom.project, 'pid'), 'utf8')), 'SIGKILL')
  await agent.is('failed')
  await agent.act('start')
  await agent.is('interrupted', 'for ever')
}

test('after Wireroom has crashed, the peer gets the reply of the continued turn', async () => {
  const { lead, busy, task } = await delegated()
  busy.live.close()
  await wireroom.crash()
  await wireroom.start()
  const again = new AgentDriver(wireroom, await openLive(wireroom), busy.id)
  await again.is('interrupted')
  await again.act('continue')
  await again.is('idle', 'Finished')
  const reader = await wireroom.reconnect(lead)
  await expect
    .poll(async () => (await reader.call('messages_read')).messages)
    .toMatchObject([{ text: 'All done.', replyTo: task.id }])
})

test("a program that dies in a turn comes back Interrupted, and a person's later turn is not the peer's", async () => {
  const { lead, busy, outcome } = await delegated()
  await crashAndStart(busy)
  expect((await outcome).error.message).toContain('failed before it answered')

  await busy.press('Something private, for ever\r')
  await busy.is('working', 'Something private')
  await crashAndStart(busy)
  const { id } = (await busy.act('continue')).body
  await expect
    .poll(async () => (await wireroom.api(`GET W/messages?thread=${id}`)).messages[0].state)
    .toBe('answered')
  expect((await lead.call('messages_read')).messages).toEqual([])
})
