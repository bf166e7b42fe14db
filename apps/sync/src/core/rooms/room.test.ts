import { limits } from '@wireroom/graph'
import { closeCodes } from '@wireroom/protocol'
import { expect, onTestFinished, vi } from 'vitest'
import * as Y from 'yjs'
import { log } from '../../platform/logging/log.ts'
import { appendUpdate, readUpdates } from '../../platform/store/updates.ts'
import { addNote, openDocument, openStock, updateOf } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'
import { closeCodeOf } from '../../testing/test-server.ts'
import { encodeSync } from './messages.ts'
import { Rooms } from './rooms.ts'

log.level = 'silent'

const idsIn = (doc) => [...doc.getMap('nodes').keys()].sort()

async function onDisk(server, workspace) {
  const doc = new Y.Doc()
  for (const { data } of await readUpdates(server.parts.database.sql, workspace.id)) Y.applyUpdate(doc, data)
  return doc
}

function spyOnWrites(server) {
  const spy = vi.spyOn(server.parts.database, 'transaction')
  onTestFinished(() => spy.mockRestore())
  return spy
}

test('stock clients edit together, and offline edits merge on return', async ({ workspace }) => {
  const [first, second] = [await openStock(workspace), await openStock(workspace)]
  expect(first.doc.getMap('meta').get('format')).toBe(1)
  second.disconnect()
  addNote(first.doc, 'online')
  addNote(second.doc, 'offline')
  // This one overtakes the offline edit that it follows.
  second.on('status', ({ status }) => status === 'connected' && addNote(second.doc, 'returning'))
  second.connect()
  for (const { doc } of [first, second])
    await expect.poll(() => idsIn(doc)).toEqual(['offline', 'online', 'returning'])
})

test('a viewer follows, and cannot write', async ({ workspace }) => {
  const viewer = await openDocument(workspace, (await workspace.invite('viewer')).token)
  viewer.send(addNote(new Y.Doc(), 'update'))
  viewer.socket.send(encodeSync('answer', addNote(new Y.Doc(), 'answer')))
  const { real } = await workspace.batch({ op: 'create', ref: 'real', kind: 'note', label: 'Real' })
  await viewer.barrier()
  expect(idsIn(viewer.doc)).toEqual([real])
  expect(await workspace.labels()).toEqual(['Real'])
})

test('a barrier waits for the disk, through failed writes, and barriers keep their order', async ({
  server,
  workspace,
}) => {
  const [writer, reader] = [await openDocument(workspace), await openDocument(workspace)]
  const writes = spyOnWrites(server).mockRejectedValue(new Error('The disk is full.'))
  writer.send(updateOf(writer.doc, () => writer.doc.getMap('annotations').set('line', 1)))
  await expect.poll(() => reader.heard.updates).toBe(1)
  const passed = Promise.all([writer.barrier(), writer.barrier(), reader.barrier()])
  await expect.poll(() => writes.mock.calls.length).toBeGreaterThan(2)
  expect([writer.heard.barriers, reader.heard.barriers]).toEqual([[0], [0]])

  writes.mockRestore()
  await passed
  expect(writer.heard.barriers).toEqual([0, 1, 2])
  expect((await onDisk(server, workspace)).getMap('annotations').get('line')).toBe(1)
})

test('after its barrier, a reader holds all that was confirmed to anyone', async ({ workspace }) => {
  const [writer, runner] = [await openDocument(workspace), await openDocument(workspace, workspace.runner)]
  for (let round = 1; round <= 30; round++) {
    for (const part of 'abc') writer.send(addNote(writer.doc, `${part}${round}`))
    await writer.barrier()
    await runner.barrier()
    expect(runner.graph.nodes.size).toBe(round * 3)
  }
})

test('an update that comes early is left whole, and its barrier waits for the gap to be filled', async ({
  workspace,
}) => {
  const [client, witness] = [await openDocument(workspace), await openDocument(workspace)]
  client.send(addNote(client.doc, 'first'))
  addNote(client.doc, 'offline')
  client.send(
    updateOf(client.doc, () => {
      client.doc.getMap('nodes').delete('first')
      addNote(client.doc, 'early')
    }),
  )
  const passed = client.barrier()
  await expect.poll(() => client.heard.questions).toBe(2)
  await witness.barrier()
  expect([idsIn(witness.doc), client.heard.barriers]).toEqual([['first'], [0]])

  client.socket.send(encodeSync('answer', Y.encodeStateAsUpdate(client.doc)))
  await passed
  expect((await workspace.labels()).sort()).toEqual(['early', 'offline'])
})

test('a burst is merged for readers and for the disk, and the log is compacted', async ({
  server,
  workspace,
}) => {
  const [writer, reader] = [await openDocument(workspace), await openDocument(workspace)]
  const writes = spyOnWrites(server)
  const drawing = writer.doc.getMap('annotations')
  const draw = (step) => writer.send(updateOf(writer.doc, () => drawing.set('line', `${step}`.padEnd(2000))))
  for (let step = 0; step < 500; step++) draw(step)
  await writer.barrier()
  await reader.barrier()
  expect(reader.heard.updates).toBeLessThan(100)
  expect(writes.mock.calls.length).toBeLessThan(100)

  const rows = await readUpdates(server.parts.database.sql, workspace.id)
  expect(rows.reduce((bytes, { data }) => bytes + data.length, 0)).toBeLessThan(150_000)
  for (const doc of [reader.doc, await onDisk(server, workspace)]) {
    expect(doc.getMap('annotations').get('line').trim()).toBe('499')
  }
})

test('a bad message closes its own socket, and leaves nothing behind', async ({ server, workspace }) => {
  const witness = await openDocument(workspace)
  witness.send(addNote(witness.doc, 'before'))
  const lockOut = ({ doc }) =>
    updateOf(doc, () => {
      addNote(doc, 'half')
      doc.getMap('meta').set('oldestFormat', 99)
    })
  const cases = [
    [() => new Uint8Array(), closeCodes.malformed],
    [() => new Uint8Array([0, 2, 200, 1, 7]), closeCodes.malformed],
    [() => new Uint8Array([1, 5, 1, 1, 1, 1, 123]), closeCodes.malformed],
    [({ doc }) => encodeSync('update', addNote(doc, 'cut').slice(0, -1)), closeCodes.malformed],
    [(client) => encodeSync('update', lockOut(client)), closeCodes.malformed],
    [() => encodeSync('update', new Uint8Array(limits.frameBytes + 1)), 1009],
  ]
  for (const [message, code] of cases) {
    const client = await openDocument(workspace)
    client.socket.send(message(client))
    expect(await client.closed).toBe(code)
  }
  witness.send(addNote(witness.doc, 'after'))
  await witness.barrier()
  expect((await workspace.labels()).sort()).toEqual(['after', 'before'])
  for (const doc of [witness.doc, await onDisk(server, workspace)])
    expect(idsIn(doc)).toEqual(['after', 'before'])
})

test('a reader that cannot keep up is dropped, with a code that lets it return', async ({ workspace }) => {
  const [writer, stalled] = [await openDocument(workspace), await openDocument(workspace)]
  const drawing = writer.doc.getMap('annotations')
  stalled.socket.pause()
  for (let step = 0; step < 10; step++) {
    writer.send(updateOf(writer.doc, () => drawing.set('image', new Uint8Array(4_000_000))))
    await writer.barrier()
  }
  stalled.socket.resume()
  // A reader that is also too late for the reason just loses the connection.
  expect([closeCodes.tooSlow, 1006]).toContain(await stalled.closed)
  expect(closeCodes.tooSlow).toBeGreaterThanOrEqual(4500)
})

test('a replica from another epoch is turned away', async ({ workspace }) => {
  expect(await closeCodeOf(workspace.socket(`/sync/${workspace.id}?epoch=past`))).toBe(closeCodes.staleEpoch)
})

test('a page that expects another role than its person has is turned away', async ({ workspace }) => {
  const { token } = await workspace.invite('viewer')
  const socket = workspace.socket(`/sync/${workspace.id}?role=editor`, { token })
  expect(await closeCodeOf(socket)).toBe(closeCodes.roleChanged)
})

test('a Canvas from a newer version is refused', async ({ server, workspace }) => {
  const doc = await onDisk(server, workspace)
  const update = updateOf(doc, () => doc.getMap('meta').set('oldestFormat', 99))
  await server.parts.database.transaction((sql) => appendUpdate(sql, workspace.id, update))
  expect((await workspace.ask('GET W/canvas')).body.error.message).toContain('upgrade Wireroom')
  expect(await workspace.upgradeStatus(`/sync/${workspace.id}`)).toBe(422)
})

test('a room is kept alive while in use, and unloads when idle', async ({ server, workspace }) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] })
  onTestFinished(() => vi.useRealTimers())
  const rooms = new Rooms(server.parts.database, server.parts.activity)
  const [room, twin] = await Promise.all([rooms.open(workspace.id), rooms.open(workspace.id)])
  const client = { send: vi.fn(), onClose: vi.fn() }
  room.join(client)
  vi.advanceTimersByTime(120_000)
  expect(client.send.mock.calls.length).toBeGreaterThan(120 / 30)
  expect([twin === room, (await rooms.open(workspace.id)) === room]).toEqual([true, true])

  client.onClose.mock.calls[0][0]()
  vi.advanceTimersByTime(60_000)
  expect((await rooms.open(workspace.id)) === room).toBe(false)
  await rooms.close()
})
