// `npx tsx e2e/releases/record.ts NAME [CLI]` keeps a data folder as this version writes it, or the built `wireroom`
// command at CLI. Every later version must open it whole, which `e2e/api/releases.test.ts` checks. Record one whenever
// a stored format changes.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startWireroom } from '../support/wireroom.ts'
import { startDoorbell } from './doorbell.ts'

const server = await startDoorbell()
const wireroom = await startWireroom({
  files: { 'schema.sql': 'create table things (id);\n' },
  prepare(folders) {
    writeFileSync(join(folders.home, '.bashrc'), "PS1='$ '\n")
    folders.cli = process.argv[3] ?? folders.cli
  },
})
const ids = await wireroom.build(
  {
    Builder: { kind: 'agent', role: 'You build.', allowEditing: true },
    Reviewer: { kind: 'agent', holdMessages: true },
    Plan: { kind: 'spec', body: 'Ship it.' },
    Log: { kind: 'note', text: 'First line', color: 'blue' },
    Schema: { kind: 'file', path: 'schema.sql' },
    Shell: 'terminal',
    Stopped: 'terminal',
    Nightly: { kind: 'schedule', payload: 'echo scheduled', cron: '0 3 * * *', timeZone: 'Europe/Berlin' },
    Orders: { kind: 'database', engine: 'postgres' },
    Plain: { kind: 'agent', provider: 'custom', command: 'cat' },
    Loose: { kind: 'agent', provider: 'custom', command: 'cat' },
    Engine: { kind: 'docker', socket: join(tmpdir(), 'wireroom-missing/engine.sock') },
  },
  ...['Reviewer', 'Plan', 'Log', 'Schema', 'Shell', 'Orders', 'Engine'].map((label) => `Builder - ${label}`),
  'Nightly - Shell',
)
await wireroom.batch(
  { op: 'guard', agent: ids.Builder, node: ids.Schema, on: true },
  { op: 'configure', node: ids.Loose, config: { sandbox: false } },
  { op: 'connect', a: ids.Schema, b: ids.Shell, env: 'SCHEMA' },
)
await wireroom.api(`POST W/nodes/${ids.Stopped}/stop`, {})
await wireroom.api(`POST W/nodes/${ids.Orders}/secret`, {
  value: `postgres://reader:recorded@${server.address}/orders`,
})

const builder = await wireroom.actAs(ids.Builder)
await builder.call('canvas_apply', { key: 'recorded', ops: [{ op: 'create', kind: 'note', label: 'Made' }] })
await builder.call('note_write', { node: ids.Log, text: 'Second line' })
await builder.call('spec_set_status', { node: ids.Plan, status: 'ready' })
await builder.call('terminal_run', { node: ids.Shell, command: 'echo scrollback-$((6 * 7))' })
await builder.call('message_send', { to: ids.Reviewer, text: 'Please review' })
await wireroom.api(`POST W/nodes/${ids.Nightly}/run-now`, {})
const attempts = async () => (await wireroom.api(`GET W/nodes/${ids.Nightly}/attempts`)).attempts
while ((await attempts())[0]?.outcome !== 'completed') await sleep(100)

const facts = {
  ids,
  tokens: { viewer: await wireroom.invite('viewer', 'Watcher'), agent: builder.endpoint.token },
  canvas: await wireroom.canvas(),
  messages: (await wireroom.api('GET W/messages')).messages,
  attempts: await attempts(),
  activity: await wireroom.activity(),
}
await wireroom.stop()

const filesIn = (folder: string, pattern: RegExp, read: (path: string) => string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => pattern.test(path))
      .map((path) => [path, read(join(folder, path))]),
  )
const dump = (path: string) =>
  execFileSync('sqlite3', [
    path,
    '.dump',
    "SELECT 'PRAGMA user_version = ' || user_version FROM pragma_user_version",
  ])
    .toString()
    .replaceAll(wireroom.root, '{{root}}')
    .replaceAll(server.address, '{{server}}')

const recording = {
  ...facts,
  project: filesIn(wireroom.project, /\.\w+$/, (path) => readFileSync(path, 'utf8')),
  databases: filesIn(wireroom.data, /\.db$/, dump),
}
const folder = new URL('fixtures/', import.meta.url)
mkdirSync(folder, { recursive: true })
writeFileSync(new URL(`${process.argv[2]}.json`, folder), `${JSON.stringify(recording, null, 1)}\n`, {
  flag: 'wx',
})
await wireroom.dispose()
