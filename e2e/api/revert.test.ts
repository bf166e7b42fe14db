import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { watchReverts } from '@wireroom/protocol'
import { afterAll, expect, test } from 'vitest'
import { openLive } from '../support/live-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const wireroom = await startWireroom({ files: { 'a.txt': 'A' } })
afterAll(() => wireroom.dispose())

const builder = { kind: 'agent', allowEditing: true }

/** Applies a batch as the agent, and gives its refs and a way to revert it. */
async function apply(agent, ...ops: object[]) {
  const latest = async () => (await wireroom.activity()).find(({ data }) => data?.batch)?.data.batch
  const earlier = await latest()
  const { refs, error } = await agent.call('canvas_apply', { ops })
  expect(error).toBeUndefined()
  await expect.poll(latest).not.toBe(earlier)
  const route = `POST W/batches/${await latest()}/revert`
  return { refs, revert: () => wireroom.api(route, {}) }
}

async function picture() {
  const { nodes, connections } = await wireroom.canvas()
  return { nodes: new Set(nodes), connections: new Set(connections) }
}

test('a revert gives back the Canvas as it was, even after a crash, and a second does nothing', async () => {
  const ids = await wireroom.build(
    {
      Builder: builder,
      Plan: 'note',
      Git: 'git',
      Shell: 'terminal',
      Data: { kind: 'file', path: 'a.txt' },
      Job: { kind: 'schedule', payload: 'true', cron: '0 9 * * *' },
    },
    ...['Plan', 'Git', 'Shell', 'Data'].map((label) => `Builder - ${label}`),
    'Job - Shell',
  )
  await wireroom.batch(
    { op: 'grant', agent: ids.Builder, node: ids.Git, connectors: [] },
    { op: 'connect', a: ids.Data, b: ids.Shell, env: 'DATA' },
  )
  const before = await picture()
  const { revert } = await apply(
    await wireroom.actAs(ids.Builder),
    { op: 'create', ref: 'new', kind: 'note', label: 'New', config: { text: 'Long. '.repeat(100) } },
    { op: 'create', kind: 'note', label: 'Nameless' },
    { op: 'connect', a: '$new', b: ids.Builder },
    { op: 'rename', node: ids.Plan, label: 'First' },
    { op: 'rename', node: ids.Plan, label: 'Second' },
    ...Array.from({ length: 900 }, (_, x) => ({
      op: 'place',
      node: ids.Plan,
      box: { x, y: 5000, w: 400, h: 400 },
    })),
    { op: 'set_env', a: ids.Shell, b: ids.Data, env: 'OTHER' },
    { op: 'configure', node: ids.Job, config: { payload: 'false', at: '2099-01-01T00:00:00Z' } },
    { op: 'disconnect', a: ids.Builder, b: ids.Git },
  )
  expect(await picture()).not.toEqual(before)
  await wireroom.crash()
  await wireroom.start()

  expect(await revert()).toEqual({ undone: expect.arrayContaining(['Sticky Note "New"']), kept: [] })
  expect(await picture()).toEqual(before)
  expect(await revert()).toEqual({ undone: [], kept: [] })
  expect((await wireroom.request('POST W/batches/none/revert', {})).status).toBe(404)

  await wireroom.stop()
  await wireroom.start()
  const viewer = await openLive(wireroom, await wireroom.invite('viewer', 'Watcher'))
  const seen = []
  void viewer.peer.watch(watchReverts, {}, (reverts) => void seen.push(...Object.values(reverts)))
  await expect
    .poll(() => seen)
    .toMatchObject([{ by: 'Owner', undone: expect.arrayContaining(['Sticky Note "New"']) }])
  viewer.close()
})

test('later work and files stay, and are named', async () => {
  const ids = await wireroom.build({ Builder: builder, Plan: 'note' }, 'Builder - Plan')
  const agent = await wireroom.actAs(ids.Builder)
  const { refs, revert } = await apply(
    agent,
    { op: 'create', ref: 'notes', kind: 'note', label: 'Notes' },
    { op: 'connect', a: '$notes', b: ids.Builder },
    { op: 'create', ref: 'used', kind: 'note', label: 'Used' },
    { op: 'create', kind: 'spec', label: 'Idea' },
    { op: 'rename', node: ids.Plan, label: 'Theirs' },
  )
  await agent.call('note_write', { node: refs.notes, text: 'Worth keeping' })
  await wireroom.batch(
    { op: 'rename', node: ids.Plan, label: 'Mine' },
    { op: 'connect', a: refs.used, b: ids.Builder },
  )
  expect(await revert()).toEqual({
    undone: ['Specification "Idea"'],
    kept: [
      'Sticky Note "Notes" stays: it has been edited since.',
      'Sticky Note "Used" stays: it has been wired since.',
      'The file of Specification "Idea" stays in the project.',
      'The name of Sticky Note "Mine" stays: it has been changed since.',
    ],
  })
  expect(existsSync(join(wireroom.project, 'docs/idea.md'))).toBe(true)
  expect(await agent.call('note_read', { node: refs.notes })).toMatchObject({ text: 'Worth keeping' })
})

test("an agent's earlier command never comes back as a person's, nor a wire that the rules now refuse", async () => {
  const ids = await wireroom.build(
    { Builder: builder, Job: 'schedule', Timer: 'schedule', Shell: 'terminal' },
    'Builder - Job',
    'Builder - Shell',
    'Timer - Shell',
  )
  const agent = await wireroom.actAs(ids.Builder)
  await apply(agent, { op: 'configure', node: ids.Job, config: { payload: 'first' } })
  const { revert } = await apply(
    agent,
    { op: 'configure', node: ids.Job, config: { payload: 'second' } },
    { op: 'disconnect', a: ids.Timer, b: ids.Shell },
  )
  await wireroom.batch({ op: 'connect', a: ids.Timer, b: ids.Builder })
  expect(await revert()).toEqual({
    undone: [],
    kept: [expect.stringContaining("a person's authority"), expect.stringContaining('already has a target')],
  })
})
