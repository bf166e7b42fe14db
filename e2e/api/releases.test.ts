// What people stored with an earlier version opens, whole, in this one.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import * as Y from 'yjs'
import { startDoorbell } from '../releases/doorbell.ts'
import { keepActivity } from '../releases/keep-activity.ts'
import { run } from '../support/command.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { repository, startWireroom, Wireroom } from '../support/wireroom.ts'

const fixtures = join(repository, 'e2e/releases/fixtures')

function layOut({ databases }, { data, root }: Wireroom, server: string): void {
  for (const [path, dump] of Object.entries<string>(databases)) {
    mkdirSync(dirname(join(data, path)), { recursive: true })
    new Database(join(data, path))
      .exec(dump.replaceAll('{{root}}', root).replaceAll('{{server}}', server))
      .close()
  }
  keepActivity(data)
}

async function startFrom(name: string) {
  const recorded = JSON.parse(readFileSync(join(fixtures, name), 'utf8'))
  const server = await startDoorbell()
  const wireroom = await startWireroom({
    files: recorded.project,
    prepare: (folders) => layOut(recorded, folders, server.address),
  })
  onTestFinished(() => wireroom.dispose())
  return { recorded, server, wireroom }
}

test.each(readdirSync(fixtures))('the data folder in %s opens whole', async (name) => {
  const { recorded, server, wireroom } = await startFrom(name)
  const { ids, tokens } = recorded

  // An agent for which nobody made a choice is now sandboxed.
  for (const { id, config } of recorded.canvas.nodes) if (id === ids.Plain) config.sandbox = true
  expect(await wireroom.api('GET W/canvas', undefined, tokens.viewer)).toMatchObject(recorded.canvas)
  expect(await wireroom.activity()).toEqual(expect.arrayContaining(recorded.activity))
  expect((await wireroom.api('GET W/messages')).messages).toMatchObject(recorded.messages)
  expect((await wireroom.api(`GET W/nodes/${ids.Nightly}/attempts`)).attempts).toMatchObject(
    recorded.attempts,
  )
  const statusOf = (node) => wireroom.api(`GET W/nodes/${node}/status`)
  await expect.poll(async () => (await statusOf(ids.Stopped)).state).toBe('stopped')

  const { url } = await wireroom.api(`POST W/nodes/${ids.Reviewer}/mcp`, {})
  const builder = await wireroom.reconnect({ endpoint: { url, token: tokens.agent } })
  expect(await builder.call('note_read', { node: ids.Log })).toEqual({ text: 'First line\nSecond line' })
  expect((await builder.call('spec_read', { node: ids.Plan })).status).toBe('ready')
  expect((await builder.call('file_write', { node: ids.Schema, text: '' })).error.code).toBe('guardrail')
  await builder.operate(ids.Orders, 'db_list_tables')
  expect(server.heard.join()).toContain('reader')
  await expect
    .poll(async () => (await builder.call('terminal_read', { node: ids.Shell, view: 'all' })).text)
    .toContain('scrollback-42')
})

test.runIf(needs('bwrap'))(
  'what ran outside a sandbox before there were grants goes on, but for an agent with no choice',
  async () => {
    const { recorded, wireroom } = await startFrom('third.json')
    const { ids, tokens } = recorded
    // The grants that the first start made must be on disk.
    await wireroom.stop()
    await wireroom.start()

    const live = await openLive(wireroom)
    onTestFinished(live.close)
    const sandboxOf = (node) => {
      const status = live.statuses.get(node)
      return status?.session?.phase === 'running' && (status.sandbox?.inside ? 'inside' : 'outside')
    }
    await expect
      .poll(() => [ids.Plain, ids.Loose, ids.Shell].map(sandboxOf))
      .toEqual(['inside', 'outside', 'outside'])
    await expect.poll(() => live.statuses.get(ids.Engine)?.summary?.label).toBe('No engine')

    const { url } = await wireroom.api(`POST W/nodes/${ids.Reviewer}/mcp`, {})
    const builder = await wireroom.reconnect({ endpoint: { url, token: tokens.agent } })
    const printed = await builder.call('terminal_run', { node: ids.Shell, command: 'echo $SCHEMA' })
    expect(printed.output).toContain('schema.sql')
    expect((await builder.operate(ids.Engine, 'docker_list')).error.code).toBe('unavailable')
    await wireroom.api(`POST W/nodes/${ids.Nightly}/run-now`, {})
    await expect
      .poll(async () => (await wireroom.api(`GET W/nodes/${ids.Nightly}/attempts`)).attempts)
      .toMatchObject([{ outcome: 'completed' }, { outcome: 'completed' }])
  },
)

/** Runs `up` on the first release's data once `change` has aged it, and expects `read` to find it as it was. */
async function expectRefusal(
  name: string,
  change: (file: Database.Database) => unknown,
  read: (path: string) => unknown,
) {
  const recorded = JSON.parse(readFileSync(join(fixtures, 'first.json'), 'utf8'))
  const wireroom = new Wireroom()
  onTestFinished(() => wireroom.dispose())
  layOut(recorded, wireroom, '127.0.0.1:1')
  const path = join(wireroom.data, Object.keys(recorded.databases).find((each) => each.endsWith(name)) ?? '')
  const file = new Database(path)
  if (name !== 'secrets.db') file.pragma('journal_mode = wal')
  change(file)
  file.close()

  const before = read(path)
  const outcome = await run(wireroom, 'up', '--data', wireroom.data, '--port', '0', '--no-open')
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringMatching(/upgrade Wireroom/i) })
  expect(read(path)).toEqual(before)
}

// Schedules start last, when every other feature has had its chance to write.
test.each([
  ['runner.db', 'schedules'],
  ['outbox.db', 'outbox'],
  ['secrets.db', 'secrets'],
])('%s from a newer version is refused, and keeps every byte', (name, feature) =>
  expectRefusal(
    name,
    (file) => file.prepare('UPDATE schemas SET version = 999 WHERE feature = ?').run(feature),
    (path) => {
      // Closing moves what a write-ahead log holds into the file.
      new Database(path).exec('SELECT * FROM schemas').close()
      return readFileSync(path, 'base64')
    },
  ),
)

test('a Canvas from a newer version stops a start, and keeps every byte', () =>
  expectRefusal(
    'sync.db',
    (file) => {
      const doc = new Y.Doc()
      for (const update of file.prepare<[], Buffer>('select data from updates').pluck().all())
        Y.applyUpdate(doc, update)
      doc.getMap('meta').set('oldestFormat', 999)
      file.prepare('update updates set data = ?').run(Y.encodeStateAsUpdate(doc))
    },
    (path) => new Database(path, { readonly: true }).prepare('select sequence, hex(data) from updates').all(),
  ))
