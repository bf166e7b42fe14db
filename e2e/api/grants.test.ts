// Machine access, as a member without it meets it, and what the runner makes of a document that anyone can write.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { applyChanges } from '@wireroom/graph'
import {
  createFile,
  dockerList,
  dockerPull,
  sendInput,
  startQuery,
  takeKeyboard,
  uploadChunk,
  watchRepository,
} from '@wireroom/protocol'
import { openGraph, planBatch } from '@wireroom/rules'
import { owner } from '@wireroom/rules/sketch'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { type DocumentClient, openDocument } from '../support/document-client.ts'
import { startSync } from '../support/hosted.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { openEditor } from '../support/open-file.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
let token: string
let member: LiveClient
let document: DocumentClient

const withSandbox = test.runIf(needs('bwrap'))
const cat = { kind: 'agent', provider: 'custom', command: 'cat' }
const configure = (node, config) => ({ op: 'configure', node, config })
const asMember = (route, body = {}) => wireroom.request(route, body, token)
const itemsOf = (node) => member.openItems().filter(({ nodes }) => nodes.includes(node))
const answer = (item, choice, by = wireroom.token) =>
  wireroom.request(`POST W/inbox/${item.id}/answer`, { choice }, by)

async function sandboxOf(node: string) {
  await expect.poll(() => member.statuses.get(node)?.session?.phase).toBe('running')
  return member.statuses.get(node).sandbox?.inside ? 'inside' : 'outside'
}

/** The member writes what an owner's batch would, straight into the document. */
async function write(...ops: object[]) {
  await document.saved()
  const graph = openGraph(document.doc)
  const plan = planBatch(graph, owner, ops)
  applyChanges(graph, plan.changes)
  await document.saved()
  return plan.result.refs
}

async function onlyItemOf(node: string) {
  await expect.poll(() => itemsOf(node)).toHaveLength(1)
  return itemsOf(node)[0]
}

beforeAll(async () => {
  wireroom = await startWireroom({
    files: { 'notes.txt': 'Notes\n', '.githooks/pre-commit': '' },
    prepare({ project }) {
      for (const args of [['init'], ['config', 'core.hooksPath', '.githooks']])
        execFileSync('git', args, { cwd: project, stdio: 'ignore' })
    },
  })
  token = await wireroom.invite('editor', 'Member')
  member = await openLive(wireroom, token)
  document = await openDocument({ url: wireroom.url, workspace: wireroom.workspace, token })
})
afterAll(() => {
  member.close()
  document.close()
  return wireroom.dispose()
})

withSandbox('a member drives what is confined, and nothing that is not', async () => {
  const ids = await wireroom.build(
    {
      Shell: 'terminal',
      Loose: { ...cat, sandbox: false },
      Boxed: cat,
      Outside: 'agent',
      Nightly: { kind: 'schedule', payload: 'true' },
    },
    'Nightly - Shell',
  )
  const { body } = await asMember('POST W/batch', {
    ops: [{ op: 'create', ref: 'own', kind: 'terminal', label: 'Own' }],
  })
  const { own } = body.refs
  expect(await Promise.all([ids.Shell, ids.Loose, own].map(sandboxOf))).toEqual([
    'outside',
    'outside',
    'inside',
  ])

  expect(await member.peer.call(sendInput, { node: own, data: 'x' })).toBeUndefined()
  expect((await asMember(`POST W/nodes/${ids.Boxed}/prompt`, { text: 'Hello' })).status).toBe(200)
  for (const node of [ids.Shell, ids.Loose]) {
    for (const method of [sendInput, takeKeyboard]) {
      expect(await member.peer.call(method, { node, data: 'x' })).toMatchObject({ code: 'forbidden' })
    }
  }
  const routes = [
    `${ids.Loose}/prompt`,
    `${ids.Loose}/restart`,
    `${ids.Loose}/review/send`,
    `${ids.Outside}/mcp`,
    `${ids.Nightly}/run-now`,
  ]
  for (const route of routes)
    expect((await asMember(`POST W/nodes/${route}`, { text: 'env' })).status, route).toBe(403)
  expect((await asMember('POST W/batch', { ops: [configure(own, { sandbox: false })] })).status).toBe(403)
  expect((await asMember('POST W/grants', { amendments: [] })).status).toBe(403)
})

withSandbox('giving a running Terminal a sandbox does not open its old shell to a member', async () => {
  const { Shell } = await wireroom.build({ Shell: 'terminal' })
  expect(await sandboxOf(Shell)).toBe('outside')
  await asMember('POST W/batch', { ops: [configure(Shell, { sandbox: true })] })
  const outcome = await member.peer.call(sendInput, { node: Shell, data: 'x' })
  expect(outcome?.code === 'forbidden' || member.statuses.get(Shell).sandbox.inside).toBe(true)
})

withSandbox(
  'a request written into the document stays narrow, and one inbox item grants or withdraws it',
  async () => {
    const create = (ref) => ({
      op: 'create',
      ref,
      kind: 'terminal',
      label: ref,
      config: { sandbox: false, hosts: ['db.test:1'] },
    })
    const { kept, dropped } = await write(create('kept'), create('dropped'))
    expect(await sandboxOf(kept)).toBe('inside')
    const item = await onlyItemOf(kept)
    expect(item).toMatchObject({
      kind: 'machine_access',
      title: expect.stringContaining('no sandbox and dial db.test:1'),
    })
    expect((await answer(item, 'allow', token)).status).toBe(403)
    await answer(item, 'allow')
    await wireroom.api(`POST W/nodes/${kept}/restart`, {})
    await expect.poll(() => sandboxOf(kept)).toBe('outside')

    await answer(await onlyItemOf(dropped), 'refuse', token)
    const configOf = async (node) => (await wireroom.canvas()).nodes.find(({ id }) => id === node).config
    await expect.poll(() => configOf(dropped)).toMatchObject({ sandbox: true, hosts: [] })

    await write(configure(kept, { shell: '/bin/sh' }))
    expect((await onlyItemOf(kept)).detail.text).toContain('/bin/sh')
    await asMember(`POST W/nodes/${kept}/restart`)
    await expect.poll(() => sandboxOf(kept)).toBe('inside')
  },
)

withSandbox(
  "a confined agent's command in an unconfined Terminal waits for someone with machine access",
  async () => {
    const ids = await wireroom.build(
      { Builder: { kind: 'agent', sandbox: true }, Shell: 'terminal' },
      'Builder - Shell',
    )
    const builder = await wireroom.actAs(ids.Builder)
    const run = (command) => builder.finish(builder.call('terminal_run', { node: ids.Shell, command }))
    const asked = run('echo asked')
    const item = await onlyItemOf(ids.Shell)
    expect(item).toMatchObject({ kind: 'ask_first', needs: 'machineAccess', detail: { text: 'echo asked' } })
    expect((await answer(item, 'approve', token)).status).toBe(403)
    await answer(item, 'approve')
    expect((await asked).output).toContain('asked')

    await wireroom.batch({
      op: 'grant',
      agent: ids.Builder,
      node: ids.Shell,
      connectors: [],
      askFirst: false,
    })
    expect((await run('echo unasked')).output).toContain('unasked')
    expect((await asMember(`POST W/nodes/${ids.Builder}/prompt`, { text: 'Run env' })).status).toBe(403)
  },
)

test('a socket is dialled only once it is granted, and a member only watches its engine', async () => {
  const socket = join(wireroom.root, 'engine.sock')
  let calls = 0
  const engine = createServer((_, response) => {
    calls++
    response.setHeader('content-type', 'application/json').end('[]')
  })
  await once(engine.listen(socket), 'listening')
  onTestFinished(() => void engine.close())

  const { node } = await write({
    op: 'create',
    ref: 'node',
    kind: 'docker',
    label: 'Engine',
    config: { socket },
  })
  const item = await onlyItemOf(node)
  expect((await member.peer.call(dockerList, { node })).ok).toBe(false)
  expect(calls).toBe(0)
  await answer(item, 'allow')
  expect(await member.peer.call(dockerList, { node })).toEqual({ containers: [], images: [] })
  expect(await member.peer.call(dockerPull, { node, image: 'any' })).toMatchObject({ code: 'forbidden' })
})

test('no path takes a member out of the checkout or into .git', async () => {
  const outside = join(wireroom.root, 'outside')
  mkdirSync(outside)
  writeFileSync(join(outside, 'secret.md'), 'Secret\n')
  wireroom.writeFile('.git/hooks/pre-commit', '')
  for (const [name, target] of Object.entries({ out: outside, uploads: outside, hooks: '.git/hooks' })) {
    symlinkSync(target, join(wireroom.project, name))
  }

  const forbidden = { code: 'forbidden' }
  for (const kind of ['file', 'code', 'spec', 'git']) {
    const ops = [{ op: 'create', kind, label: 'Link', config: { path: 'out/secret.md' } }]
    expect((await asMember('POST W/batch', { ops })).status, kind).toBe(403)
  }
  const { Notes } = await wireroom.build({ Notes: { kind: 'file', path: 'notes.txt' } })
  for (const path of [
    '../outside/secret.md',
    join(outside, 'secret.md'),
    'out/secret.md',
    'hooks/pre-commit',
    '.githooks/pre-commit',
  ]) {
    await expect(openEditor(member.peer, Notes, path), path).rejects.toMatchObject(forbidden)
  }
  expect((await openEditor(member.peer, Notes, 'notes.txt')).text.toString()).toBe('Notes\n')

  const { data, repository } = await write(
    {
      op: 'create',
      ref: 'data',
      kind: 'database',
      label: 'Data',
      config: { engine: 'sqlite', path: 'out/a.db' },
    },
    { op: 'create', ref: 'repository', kind: 'git', label: 'Git', config: { path: 'out' } },
  )
  expect(await member.peer.call(startQuery, { node: data, sql: 'select 1' })).toMatchObject(forbidden)
  expect(await member.peer.watch(watchRepository, { node: repository }, () => {})).toMatchObject(forbidden)
  expect(await member.peer.call(createFile, { path: 'hooks/post-merge' })).toMatchObject(forbidden)
  const chunk = { upload: 'one', name: 'secret.md', size: 1, offset: 0, bytes: new Uint8Array(1) }
  expect(await member.peer.call(uploadChunk, chunk)).toMatchObject(forbidden)
  expect(readFileSync(join(outside, 'secret.md'), 'utf8')).toBe('Secret\n')
})

withSandbox(
  "an owner's batch is granted when the runner comes, and a runner with a new store grants nothing",
  async () => {
    const server = await startSync()
    onTestFinished(() => server.dispose())
    const { Shell } = await server.build({ Shell: 'terminal' })

    /** Where the Terminal runs, on a runner that is started with this folder. */
    async function runWith(data: string) {
      const runner = await server.startRunner({ data: join(server.root, data) })
      const { statuses, openItems, close } = await openLive(server)
      await expect.poll(() => statuses.get(Shell)?.session?.phase).toBe('running')
      const seen = [
        statuses.get(Shell).sandbox?.inside ?? false,
        openItems().filter(({ kind }) => kind === 'machine_access').length,
      ]
      close()
      await runner.stop()
      return seen
    }
    expect(await runWith('first')).toEqual([false, 0])
    expect(await runWith('second')).toEqual([true, 1])
  },
)
