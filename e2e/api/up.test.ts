import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { documentMessage, encodeBarrier } from '@wireroom/protocol'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { Running, run } from '../support/command.ts'
import { cli, startWireroom, Wireroom } from '../support/wireroom.ts'

const statusOf = async (wireroom: Wireroom) =>
  JSON.parse((await run(wireroom, 'status', '--data', wireroom.data, '--json')).stdout)

/** An orphan that has ended may stay in the process table, if nothing reaps it. */
const isRunning = (pid: number) =>
  new Promise((resolve) =>
    execFile('ps', ['-o', 'stat=', '-p', `${pid}`], (_, state) => resolve(/^[^Z]/.test(state.trim()))),
  )

function folders() {
  const wireroom = new Wireroom()
  onTestFinished(() => wireroom.dispose())
  return wireroom
}

test.runIf(process.platform === 'linux')(
  '--unconfined reaches a detached runner, at each start',
  async () => {
    const wireroom = folders()
    const flags = ['--data', wireroom.data, '--port', '0', '--quiet', '--detach', '--unconfined']
    await run(wireroom, 'up', ...flags)
    onTestFinished(async () => void (await run(wireroom, 'stop', '--data', wireroom.data)))
    const { pid, syncPid } = await statusOf(wireroom)
    const runner = () =>
      readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')
        .match(/\d+/g)
        .map(Number)
        .find((child) => child !== syncPid)
    const launch = () => readFileSync(`/proc/${runner()}/environ`, 'utf8').includes('"unconfined":true')
    const first = runner()
    expect(launch()).toBe(true)
    process.kill(first, 'SIGKILL')
    await expect.poll(() => runner() !== first && launch()).toBe(true)
  },
)

test('what was confirmed survives kill -9, and whatever dies comes back or leaves no orphan', async () => {
  const wireroom = await startWireroom()
  onTestFinished(() => wireroom.dispose())
  const { url, token, workspace } = wireroom
  const { Builder, Plan } = await wireroom.build({ Builder: 'agent', Plan: 'note' }, 'Builder - Plan')

  const doc = new Y.Doc()
  const options = { params: { token }, WebSocketPolyfill: WebSocket, disableBc: true }
  const provider = new WebsocketProvider(`${url.replace('http', 'ws')}/sync`, workspace, doc, options)
  await new Promise((resolve) => provider.once('sync', resolve))
  const pids = [wireroom.pidOf('sync'), wireroom.pidOf('runner')]
  await new Promise<void>((resolve) => {
    provider.messageHandlers[documentMessage.barrier] = () => {
      process.kill(pids[0], 'SIGKILL')
      // Gone, so that it cannot send the edit a second time.
      provider.destroy()
      resolve()
    }
    doc.getMap('nodes').get(Plan).set('label', 'Confirmed')
    provider.ws.send(encodeBarrier(1))
  })
  doc.destroy()

  const labels = async () => (await wireroom.canvas()).nodes.map(({ label }) => label).sort()
  const runnerAnswers = async () => (await wireroom.api(`POST W/nodes/${Builder}/mcp`, {})).token
  await expect.poll(runnerAnswers).toBeTruthy()
  expect(await labels()).toEqual(['Builder', 'Confirmed'])
  const [sync, runner] = [wireroom.pidOf('sync'), wireroom.pidOf('runner')]
  expect([sync === pids[0], runner === pids[1]]).toEqual([false, true])

  process.kill(runner, 'SIGKILL')
  await expect.poll(runnerAnswers).toBeTruthy()
  expect(wireroom.pidOf('sync')).toBe(sync)

  const { pid } = await statusOf(wireroom)
  const orphans = [sync, wireroom.pidOf('runner')]
  await wireroom.build({ Answered: 'note' })
  process.kill(pid, 'SIGKILL')
  await wireroom.start()
  expect(await Promise.all(orphans.map(isRunning))).toEqual([false, false])
  expect([wireroom.url, wireroom.workspace]).toEqual([url, workspace])
  expect((await wireroom.api('GET W/canvas', undefined, token)).connections).toHaveLength(1)
  expect(await labels()).toEqual(['Answered', 'Builder', 'Confirmed'])
})

test('one server in the background takes a second folder, gives new links, and stops whole', async () => {
  const wireroom = folders()
  const data = join(wireroom.home, '.local/share/wireroom')
  onTestFinished(() => run(wireroom, 'stop'))
  const json = async (...args: string[]) => JSON.parse((await run(wireroom, ...args, '--json')).stdout)
  const first = await json('up', '--port', '0', '--no-open', '--detach')
  Object.assign(wireroom, first)
  expect(Object.keys(first)).toEqual(['url', 'signInUrl', 'token', 'workspace'])
  expect(statSync(data).mode & 0o777).toBe(0o700)
  expect(readFileSync(join(data, 'wireroom.log'), 'utf8')).toBe('')

  symlinkSync(wireroom.project, join(wireroom.root, 'link'))
  expect((await json('up', '../link/', '--no-open')).workspace).toBe(first.workspace)

  const other = join(wireroom.root, 'été 2')
  mkdirSync(other)
  const joining = spawn(process.execPath, [cli, 'up', other, '--no-open', '--json'], { env: wireroom.env })
  const ended = once(joining, 'exit')
  const second = JSON.parse((await once(createInterface(joining.stdout), 'line'))[0])
  expect(second.url).toBe(first.url)
  expect((await wireroom.api('GET /api/me')).workspaces).toMatchObject([
    { name: 'project' },
    { name: 'été 2', id: second.workspace },
  ])

  const { signInUrl } = await json('open', '--no-open')
  const signedIn = await wireroom.api('POST /api/signin', { code: new URL(signInUrl).hash.slice(1) }, '')
  expect(signedIn.workspace).toBe(first.workspace)

  const { syncPid, workspaces } = await json('status')
  expect(workspaces.map(({ folder }) => folder)).toEqual([wireroom.project, other])
  expect((await run(wireroom, 'stop')).stdout).toBe('Wireroom has stopped.\n')
  expect([await ended, await isRunning(syncPid)]).toEqual([[0, null], false])
  expect((await run(wireroom, 'status')).code).toBe(1)

  const again = await json('up', '--no-open', '--detach')
  expect([again.url, again.workspace]).toEqual([first.url, first.workspace])
})

test('a folder whose runner was removed runs again with the next up, and open and stop work meanwhile', async () => {
  const wireroom = await startWireroom()
  onTestFinished(() => wireroom.dispose())
  const data = ['--data', wireroom.data]
  function upAgain(project = wireroom.project) {
    const running = new Running(wireroom, ['up', project, ...data, '--no-open'])
    onTestFinished(() => void running.process.kill())
    return running
  }
  async function removeRunner() {
    const { runners } = await wireroom.api('GET W/runners')
    await wireroom.api(`DELETE W/runners/${runners[0].id}`)
  }

  await removeRunner()
  await expect.poll(() => wireroom.log).toContain(`"wireroom up" runs ${wireroom.project} again.`)
  // The only folder with a runner is now another one, which must not stand in for this one.
  const other = upAgain(wireroom.home)
  await other.ready
  const opened = await run(wireroom, 'open', ...data, '--no-open', '--json')
  expect(JSON.parse(opened.stdout).workspace).toBe(wireroom.workspace)
  other.process.kill()
  await other.exited

  const second = upAgain()
  expect((await second.ready).workspace).toBe(wireroom.workspace)
  const { Builder } = await wireroom.build({ Builder: 'agent' })
  expect(await wireroom.api(`POST W/nodes/${Builder}/mcp`, {})).toHaveProperty('token')
  await removeRunner()
  expect(await second.exited).toBe(78)

  await wireroom.api('POST /api/workspaces', { name: 'Other' })
  await wireroom.api('DELETE W', { name: 'project' })
  const third = upAgain()
  const { workspace } = await third.ready
  expect(workspace).not.toBe(wireroom.workspace)
  expect((await statusOf(wireroom)).workspaces).toMatchObject([{ id: workspace, pid: third.process.pid }])

  expect((await run(wireroom, 'stop', ...data)).stdout).toBe('Wireroom has stopped.\n')
  expect([await wireroom.running.exited, await third.exited]).toEqual([0, 0])
})

test('Ctrl+C stops it quietly', async () => {
  const wireroom = folders()
  const args = [cli, 'up', wireroom.project, '--data', wireroom.data, '--port', '0', '--no-open']
  const up = spawn(process.execPath, args, { env: wireroom.env, detached: true })
  const output = { stdout: '', stderr: '' }
  for (const name in output)
    up[name].on('data', (text) => Object.assign(output, { [name]: output[name] + text }))
  onTestFinished(() => void up.kill())
  await expect.poll(() => output.stdout).toMatch(/http:\/\/127\.0\.0\.1:\d+\/signin#/)
  process.kill(-up.pid, 'SIGINT')
  // Its children share its standard error, so this waits for them too.
  expect([await once(up, 'close'), output.stderr]).toEqual([[0, null], ''])
})

test('what stops a start gets one sentence that says what to do', async () => {
  const wireroom = folders()
  const { data, project } = wireroom
  const squatter = createServer().listen(0, '127.0.0.1')
  await once(squatter, 'listening')
  onTestFinished(() => void squatter.close())
  const port = `${squatter.address().port}`
  const newer = join(wireroom.root, 'newer')
  mkdirSync(newer)
  writeFileSync(join(newer, 'server.json'), '{"version":2}')

  const cases = [
    [['--data', data, '--port', port], `Port ${port} is in use, so`],
    [['--data', data, '--port', port, '--detach'], `Port ${port} is in use, so`],
    [['missing', '--data', data], `There is no folder ${project}/missing, so`],
    [['--data', 'inside'], 'is inside the project, so'],
    [['--data', newer], 'upgrade Wireroom'],
  ]
  for (const [args, sentence] of cases) {
    const { code, stdout, stderr } = await run(wireroom, 'up', '--no-open', ...args)
    expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(sentence)]])
  }
  expect(existsSync(join(project, 'inside'))).toBe(false)
  expect(readFileSync(join(newer, 'server.json'), 'utf8')).toBe('{"version":2}')
})
