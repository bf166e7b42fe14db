import { limits } from '@wireroom/graph'
import { applyBatch, startSession } from '@wireroom/protocol'
import { refuse } from '@wireroom/rules'
import { expect } from 'vitest'
import { linkRunner } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'

const note = (label) => ({ op: 'create', ref: label, kind: 'note', label })

test('with no runner, sync applies a batch unless it needs files or a key', async ({ workspace }) => {
  const status = async (body) => (await workspace.ask('POST W/batch', { body })).status
  expect(await status({ ops: [note('Rehearsed')], dryRun: true })).toBe(200)
  expect(await status({ ops: [note('Keyed')], key: 'once' })).toBe(503)
  expect(await status({ ops: [note('Beside'), { op: 'create', kind: 'spec', label: 'Plan' }] })).toBe(503)
  expect(await status(`\uFEFF${JSON.stringify({ ops: [note('Café')] })}\r\n`)).toBe(200)
  expect(await workspace.labels()).toEqual(['Café'])
  expect((await workspace.ask('POST W/nodes/x/start')).body.error.message).toContain('wireroom up')
})

test('a bad batch gets its status and its reason, and changes nothing', async ({ workspace }) => {
  const cases = [
    ['{"ops": [', 400, { code: 'invalid' }],
    [{ ops: 'all' }, 422, { code: 'invalid' }],
    [{ ops: [note('A'), { op: 'delete', node: 'gone' }] }, 422, { code: 'not_found', op: 1 }],
    [
      { ops: [note('A'), note('B'), { op: 'connect', a: '$A', b: '$B' }] },
      422,
      { code: 'unsupported_pair', op: 2 },
    ],
    [{ ops: Array(limits.batchOperations + 1).fill(note('A')) }, 413, { code: 'too_large' }],
  ]
  for (const [body, status, error] of cases) {
    expect(await workspace.ask('POST W/batch', { body })).toMatchObject({ status, body: { error } })
  }
  const headers = { 'content-length': String(limits.frameBytes + 1) }
  expect((await workspace.ask('POST W/batch', { body: '{', headers })).status).toBe(413)
  expect(await workspace.labels()).toEqual([])
})

test('a linked runner gets batches and Node actions, in the name of the caller', async ({ workspace }) => {
  const { router } = await linkRunner(workspace)
  router.call(applyBatch, ({ key }, { person }) => ({ refs: { [key]: person.name } }))
  router.call(startSession, ({ node }) => refuse('not_found', `No ${node}.`))
  const { token } = await workspace.invite('editor')

  const batch = await workspace.ask('POST W/batch', { token, body: { ops: [], key: 'by' } })
  expect(batch.body).toEqual({ refs: { by: 'Guest' } })
  const start = await workspace.ask('POST W/nodes/named/start', { body: { node: 'smuggled' } })
  expect(start).toMatchObject({ status: 404, body: { error: { message: 'No named.' } } })

  const deep = await workspace.ask('POST W/batch', { body: `{"ops":${'['.repeat(1e5)}${']'.repeat(1e5)}}` })
  expect(deep).toMatchObject({ status: 422, body: { error: { code: 'invalid' } } })
})
