import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { History, off, slots, textOf } from '@wireroom/graph'
import { expect } from 'vitest'
import * as Y from 'yjs'
import { appendUpdate } from '../../platform/store/updates.ts'
import { openDocument } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'

const note = (text: string) => ({
  op: 'create',
  ref: 'id',
  kind: 'note',
  label: 'Keys',
  config: { text, color: 'blue' },
})
const listed = async (workspace) => (await workspace.ask('GET W/deleted')).body.notes
const sentToNewcomer = async (workspace) =>
  Buffer.from(Y.encodeStateAsUpdate((await openDocument(workspace)).doc))

test('a deleted note leaves the document, and is restored as it was, without its wires', async ({
  workspace,
}) => {
  const agent = {
    op: 'create',
    ref: 'agent',
    kind: 'agent',
    label: 'Builder',
    config: { provider: 'external' },
  }
  const { id } = await workspace.batch(note('hunter2'), agent, { op: 'connect', a: '$id', b: '$agent' })
  await workspace.batch({ op: 'place', node: id, box: { x: 4321 } })
  const before = (await openDocument(workspace)).graph.node(id)
  await workspace.batch({ op: 'delete', node: id })
  expect((await sentToNewcomer(workspace)).includes('hunter2')).toBe(false)
  expect(await listed(workspace)).toMatchObject([{ id, label: 'Keys', excerpt: 'hunter2' }])

  const restore = async () => (await workspace.ask(`POST W/deleted/${id}/restore`)).status
  expect([await restore(), await restore()]).toEqual([200, 404])
  const { graph, doc } = await openDocument(workspace)
  expect([graph.node(id), `${textOf(doc, id)}`, graph.connections.size]).toEqual([before, 'hunter2', 0])
  expect(await listed(workspace)).toEqual([])
})

test('a note that is deleted for good is in no file of the store', async ({ workspace, server }) => {
  const { id } = await workspace.batch(note('correct horse'))
  await workspace.batch({ op: 'delete', node: id })
  expect((await workspace.ask(`DELETE W/deleted/${id}`)).status).toBe(200)
  const files = readdirSync(server.data).filter((name) => name.startsWith('sync.db'))
  expect(files.filter((name) => readFileSync(join(server.data, name)).includes('correct horse'))).toEqual([])
  expect((await workspace.ask(`POST W/deleted/${id}/restore`)).status).toBe(404)
})

test.for(['after', 'before'])(
  'undo brings the text back %s the page hears that it has moved',
  async (when, { workspace }) => {
    const { id } = await workspace.batch(note('Kept'))
    const page = await openDocument(workspace)
    const history = new History(page.graph)
    page.doc.on('update', (update, origin) => origin === history && page.send(update))
    if (when === 'before') page.socket.pause()
    history.apply([{ type: 'delete', node: id }])
    await expect.poll(() => listed(workspace)).toHaveLength(1)
    await expect.poll(() => textOf(page.doc, id) === undefined).toBe(when === 'after')
    history.undo()
    page.socket.resume()
    await page.barrier()
    expect(`${textOf((await openDocument(workspace)).doc, id)}`).toBe('Kept')
    expect(await listed(workspace)).toEqual([])
  },
)

test('the text of a note that an earlier version deleted moves when its Canvas opens', async ({
  workspace,
  server,
}) => {
  const old = new Y.Doc()
  old.getMap('texts').set('gone', new Y.Text('from before'))
  old.getMap('access').set(`${slots.life('gone')}/entry`, off)
  await server.parts.database.transaction((sql) =>
    appendUpdate(sql, workspace.id, Y.encodeStateAsUpdate(old)),
  )
  expect((await sentToNewcomer(workspace)).includes('from before')).toBe(false)
  await workspace.ask('POST W/deleted/gone/restore')
  expect(await workspace.labels()).toEqual(['Sticky Note'])
})
