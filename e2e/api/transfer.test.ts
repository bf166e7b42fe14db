import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { browserNavigate, watchEngine, watchPage, watchPicture } from '@wireroom/protocol'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { run } from '../support/command.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { startSite } from '../support/site.ts'
import { repository, startWireroom, type Wireroom } from '../support/wireroom.ts'

const kept = join(repository, 'packages/rules/src/transfer/fixtures/version-1.json')
const content = JSON.parse(readFileSync(kept, 'utf8'))

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom()
})
afterAll(() => wireroom.dispose())

const command = (...args: string[]) => run(wireroom, ...args, '--data', wireroom.data)
const stateOf = async (node: string) => (await wireroom.api(`GET W/nodes/${node}/status`)).state

test('an imported Canvas exports as it was, and runs nothing until a person starts it', async () => {
  const { stdout } = await command('import', kept, '--dry-run')
  expect(stdout).toContain('It would add 2 Coding Agents')
  expect(stdout).toContain('touch started')
  expect((await wireroom.canvas()).nodes).toEqual([])

  const eager = join(wireroom.root, 'eager.json')
  writeFileSync(eager, readFileSync(kept, 'utf8').replace('"cron"', '"paused": false, "cron"'))
  expect(await command('import', eager)).toMatchObject({ code: 0, stderr: '' })
  await wireroom.api('POST W/nodes/orders/secret', { value: 'postgres://ada:sesame@127.0.0.1:1/orders' })
  const exported = await command('export')
  // An import turns no sandbox off.
  const confined = readFileSync(kept, 'utf8').replaceAll('"sandbox": false', '"sandbox": true')
  expect(JSON.parse(exported.stdout)).toMatchObject(JSON.parse(confined))
  expect(exported.stdout).not.toContain('sesame')
  expect((await wireroom.canvas()).nodes.find(({ id }) => id === 'nightly')?.config?.paused).toBe(true)

  await wireroom.stop()
  await wireroom.start()
  for (const node of ['builder', 'checker', 'shell']) await expect.poll(() => stateOf(node)).toBe('stopped')
  expect(readdirSync(wireroom.project)).toEqual([])

  await wireroom.api('POST W/nodes/checker/start', {})
  await expect.poll(() => existsSync(join(wireroom.project, 'started'))).toBe(true)
  await wireroom.api('POST W/nodes/shell/start', {})
  await wireroom.stop()
  await wireroom.start()
  await expect.poll(() => stateOf('shell')).toBe('idle')
})

test('an import over HTTP is the work of its caller, and a refused one adds nothing', async () => {
  const editor = await wireroom.invite('editor', 'Ada')
  const before = await wireroom.canvas()
  const broken = { ...content, connections: [...content.connections, { a: 'log', b: 'plan' }] }
  expect(await wireroom.request('POST W/import', broken, editor)).toMatchObject({
    status: 422,
    body: { error: { code: 'unsupported_pair' } },
  })
  expect(await wireroom.canvas()).toEqual(before)

  const { ids } = await wireroom.api('POST W/import', content, editor)
  await expect
    .poll(() => wireroom.activity())
    .toContainEqual(
      expect.objectContaining({
        action: 'create',
        node: ids.log,
        actor: expect.objectContaining({ name: 'Ada' }),
      }),
    )
})

test('the commands say what is wrong', async () => {
  const [missing, unknown] = await Promise.all([
    command('import', 'nothing.json'),
    command('export', '--workspace', 'nothing'),
  ])
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('cannot be read (ENOENT)') })
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('not a member') })
})

/** Imports one Node, and looks at it as the page does. */
async function lookAtImported(kind: string, config: object, ...streams) {
  const nodes = [{ id: 'theirs', kind, label: 'Theirs', box: { x: 0, y: 0, w: 900, h: 600 }, config }]
  const { ids } = await wireroom.api('POST W/import', { format: content.format, version: 1, nodes })
  const live = await openLive(wireroom)
  onTestFinished(live.close)
  const seen = { node: ids.theirs, live, states: [] }
  for (const stream of streams)
    void live.peer.watch(stream, { node: seen.node }, (state) => seen.states.push(state))
  return seen
}

test("a file's Docker socket is not dialled until a person confirms it", async () => {
  const socket = join(wireroom.root, 'engine.sock')
  const asked = []
  const engine = createServer(({ url }, response) => response.end('[]', () => asked.push(url))).listen(socket)
  onTestFinished(() => engine.close().closeAllConnections())
  const { node, states } = await lookAtImported('docker', { socket }, watchEngine)
  await expect.poll(() => states[0]).toBeDefined()
  expect([states[0].state, asked]).toEqual(['unset', []])
  await wireroom.batch({ op: 'configure', node, config: { socket } })
  await expect.poll(() => asked).not.toEqual([])
})

test.runIf(needs('chromium'))("a file's address is not opened by looking at its Browser", async () => {
  const site = await startSite()
  onTestFinished(() => void site.close())
  const { node, live, states } = await lookAtImported('browser', { url: site.url }, watchPicture, watchPage)
  // The first of these is the picture, which is empty.
  await expect
    .poll(() => states)
    .toEqual([{}, { state: 'closed', problem: expect.stringContaining('imported') }])
  await live.peer.call(browserNavigate, { node, go: 'reload' })
  await expect
    .poll(() => states)
    .toContainEqual(expect.objectContaining({ state: 'open', url: expect.stringContaining(site.url) }))
})
