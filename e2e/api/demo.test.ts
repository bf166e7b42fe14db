import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { run } from '../support/command.ts'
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

test('the demo takes the address and the background of `up`', async () => {
  const wireroom = new Wireroom()
  onTestFinished(() => run(wireroom, 'stop', '--data', wireroom.data).then(() => wireroom.dispose()))
  // Nothing listens at the public address.
  const address = ['--host', '127.0.0.1', '--public-url', 'http://127.0.0.1:9']
  const start = (...more: string[]) => run(wireroom, 'demo', '--detach', '--no-open', ...address, ...more)
  expect(await start()).toMatchObject({ code: 1, stderr: expect.stringContaining('add --data') })

  const { stdout } = await start('--data', wireroom.data, '--json')
  expect(JSON.parse(stdout).url).toBe('http://127.0.0.1:9')
  expect((await run(wireroom, 'export', '--data', wireroom.data)).stdout).toContain('Builder (scripted)')
})
