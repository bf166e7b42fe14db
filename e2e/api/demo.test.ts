import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { cli, Wireroom } from '../support/wireroom.ts'

test('the demo plays its loop through the real endpoint, and leaves nothing behind', async () => {
  const wireroom = new Wireroom()
  onTestFinished(() => wireroom.dispose())
  const env = { ...wireroom.env, TMPDIR: wireroom.project }
  const demo = spawn(process.execPath, [cli, 'demo', '--no-open', '--json'], { env })
  onTestFinished(() => void demo.kill())
  const [line] = await once(createInterface(demo.stdout), 'line')
  Object.assign(wireroom, JSON.parse(line))

  const agents = (await wireroom.canvas()).nodes.filter(({ kind }) => kind === 'agent')
  expect(agents.map(({ label }) => label)).toEqual(['Builder (scripted)', 'Reviewer (scripted)'])
  const messages = async () => (await wireroom.api('GET W/messages')).messages
  await expect
    .poll(async () => (await messages())[0].turn?.text, { timeout: 150_000, interval: 500 })
    .toBeDefined()
  expect(await messages()).toMatchObject([
    { turn: { text: 'Built, reviewed and mended.' } },
    { kind: 'delegation', state: 'answered' },
    { text: expect.stringContaining('One fault'), state: 'delivered' },
  ])
  const { events } = await wireroom.api('GET W/activity?limit=200')
  expect(events.filter(({ refused }) => refused)).toMatchObject([
    { action: 'file_write', refused: { code: 'guardrail' } },
  ])

  demo.kill()
  await once(demo, 'exit')
  expect(readdirSync(wireroom.project)).toEqual([])
}, 180_000)
