import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { findFiles } from '@wireroom/protocol'
import Sqlite from 'better-sqlite3'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { failWrites } from '../faults/faults.ts'
import { run } from '../support/command.ts'
import { openDocument } from '../support/document-client.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { openEditor } from '../support/open-file.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom({ files: { 'draft.txt': 'saved\n' } })
})
afterAll(() => wireroom.dispose())

test.runIf(needs('prlimit'))(
  'Pause and Stop work on a full disk, and /healthz says that it is full',
  async () => {
    const { Shell } = await wireroom.build({ Shell: 'terminal' })
    const live = await openLive(wireroom)
    const page = await openDocument(wireroom)
    const phase = () => live.statuses.get(Shell)?.session?.phase
    await expect.poll(phase).toBe('running')
    const cures = (['sync', 'runner'] as const).map((program) => failWrites(wireroom.pidOf(program)))
    // An edit that cannot be saved holds up every barrier.
    page.doc.getMap('annotations').set('stroke', {})
    const health = async () => (await wireroom.request('GET /healthz')).status
    await expect.poll(health).toBe(503)
    expect((await wireroom.api('POST W/pause', {})).paused).not.toBeNull()
    await wireroom.api(`POST W/nodes/${Shell}/stop`, {})
    await expect.poll(phase).toBe('stopped')

    for (const cure of cures) cure()
    await expect.poll(health).toBe(200)
    await wireroom.api('POST W/resume', {})
    page.close()
    live.close()
  },
)

test.runIf(needs('prlimit'))('a runner that runs out of descriptors keeps its sessions', async () => {
  const ids = await wireroom.build({ Builder: 'agent', Shell: 'terminal' }, 'Builder - Shell')
  const agent = await wireroom.actAs(ids.Builder)
  const type = (command: string) => agent.call('terminal_run', { node: ids.Shell, command })
  await type('KEPT=yes')
  const live = await openLive(wireroom)
  const limit = (soft: number) =>
    execFileSync('prlimit', [`--pid=${wireroom.pidOf('runner')}`, `--nofile=${soft}:`])
  limit(3)
  const found = await live.peer.call(findFiles, { query: 'draft' })
  limit(1024)
  expect(found).toMatchObject({ code: 'unavailable' })
  expect((await type('echo $KEPT')).output).toBe('yes\n')
  live.close()
})

test('a terminal with no foreground program, as on macOS, and a fault in a timer end no session', async () => {
  const faults = `if (process.argv[1].endsWith('runner/dist/main.js')) {
    const { UnixTerminal } = require('node:module').createRequire(process.argv[1])('node-pty/lib/unixTerminal')
    Object.defineProperty(UnixTerminal.prototype, 'process', { get() {} })
    process.on('SIGUSR2', () => setTimeout(() => { throw new Error('Planted fault') }))
  }`
  const faulty = await startWireroom({
    files: { '../faults.cjs': faults },
    prepare: ({ env, root }) => Object.assign(env, { NODE_OPTIONS: `--require=${join(root, 'faults.cjs')}` }),
  })
  onTestFinished(() => faulty.dispose())
  const ids = await faulty.build(
    { Builder: 'agent', Shell: 'terminal', Plain: { kind: 'terminal', shell: '/bin/sh' } },
    'Builder - Shell',
    'Builder - Plain',
  )
  const agent = await faulty.actAs(ids.Builder)
  const type = (command: string) => agent.call('terminal_run', { node: ids.Shell, command })
  await type('KEPT=yes')
  // A shell with no marks is asked for its foreground program, and takes none for a pipeline that still runs.
  const { error } = await agent.call('terminal_run', { node: ids.Plain, command: 'true' })
  expect(error.code).toBe('busy')
  process.kill(faulty.pidOf('runner'), 'SIGUSR2')
  await expect.poll(() => faulty.log).toContain('Planted fault')
  expect((await type('echo $KEPT')).output).toBe('yes\n')
  expect(faulty.log).not.toContain('TypeError')
})

test('a batch of very many operations is refused before it reaches the runner', async () => {
  await wireroom.whilePaused('runner', async () => {
    expect((await wireroom.request('POST W/batch', { ops: Array(1_000_000).fill({}) })).status).toBe(413)
  })
})

test('typing that cannot be saved at a stop is kept, and the log says where', async () => {
  const { Draft } = await wireroom.build({ Draft: { kind: 'file', path: 'draft.txt' } })
  const live = await openLive(wireroom)
  const editor = await openEditor(live.peer, Draft, 'draft.txt')
  fs.chmodSync(join(wireroom.project, 'draft.txt'), 0o444)
  await editor.type(0, 'typed, ')
  live.close()
  await wireroom.stop()
  const [, copy] = /The text is in (\S+draft\.txt)/.exec(wireroom.log)
  expect(fs.readFileSync(copy, 'utf8')).toBe('typed, saved\n')
})

const inData = (...args: string[]) => run(wireroom, ...args, '--data', wireroom.data)
const changeStore = (path: string, sql: string) => new Sqlite(path).exec(sql).close()

test("a runner's damaged stores are named and kept, and it starts paused", async () => {
  await wireroom.stop()
  const folder = join(wireroom.data, 'runners', wireroom.workspace)
  const sizes = { 'runner.db': 10_000, 'outbox.db': 50, 'secrets.db': 0 }
  for (const [name, size] of Object.entries(sizes)) {
    changeStore(join(folder, name), 'pragma wal_checkpoint(truncate)')
    fs.truncateSync(join(folder, name), size)
  }
  const doctor = await inData('doctor')
  expect(doctor.code).toBe(1)
  await wireroom.start()
  for (const [name, size] of Object.entries(sizes)) {
    for (const said of [doctor.stdout, wireroom.log])
      expect(said).toContain(`${join(folder, name)} is damaged`)
    const kept = fs.readdirSync(folder).find((each) => each.startsWith(`${name}.damaged`))
    expect(fs.statSync(join(folder, kept)).size).toBe(size)
  }
  expect((await wireroom.api('GET W/pause')).paused.by.name).toBe('Damage to runner.db')
})

test('a damaged Canvas or an empty sync.db is named, and is neither opened nor backed up', async () => {
  await wireroom.stop()
  const store = join(wireroom.data, 'sync/sync.db')
  const commands = [
    ['up', wireroom.project, '--no-open', '--port', '0'],
    ['backup', join(wireroom.root, 'backup')],
  ]
  changeStore(
    store,
    'update updates set data = zeroblob(40) where sequence = (select max(sequence) from updates)',
  )
  for (const command of commands) {
    expect(await inData(...command)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Canvas .* is damaged .*row \d+/),
    })
  }
  fs.truncateSync(store)
  for (const command of commands) {
    expect(await inData(...command)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${store} is damaged (it is empty)`),
    })
  }
  expect(fs.statSync(store).size).toBe(0)
})
