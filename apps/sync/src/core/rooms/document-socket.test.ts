import { limits } from '@wireroom/graph'
import { closeCodes, encodeBarrier } from '@wireroom/protocol'
import fc from 'fast-check'
import { expect } from 'vitest'
import * as Y from 'yjs'
import { log } from '../../platform/logging/log.ts'
import { readUpdates } from '../../platform/store/updates.ts'
import { addNote, openDocument, updateOf } from '../../testing/clients.ts'
import { damaged, fuzzing } from '../../testing/damage.ts'
import { test } from '../../testing/shared-server.ts'
import { encodeAwareness, encodeSync } from './messages.ts'
import { Replica } from './replica.ts'

log.level = 'silent'

test('a damaged message is taken or closes its socket, and the others agree with the disk', async ({
  server,
  workspace,
}) => {
  const witness = await openDocument(workspace)
  const author = new Y.Doc()
  author.clientID = 1
  const messages = damaged(
    encodeSync('update', addNote(author, 'a')),
    encodeSync('answer', Y.encodeStateAsUpdate(author)),
    encodeSync('ask', Y.encodeStateVector(author)),
    encodeAwareness([{ id: 1, clock: 1, json: '{"cursor":{"x":1}}' }]),
    encodeBarrier(300),
  )
  const outcomes = { taken: 0, closed: 0 }
  const survives = fc.asyncProperty(messages, async (message) => {
    const client = await openDocument(workspace)
    client.socket.send(message)
    // As a client does when it is asked for what came before its update.
    client.socket.send(encodeSync('answer', Y.encodeStateAsUpdate(new Y.Doc())))
    const code = await Promise.race([client.barrier(), client.closed])
    client.socket.terminate()
    expect([undefined, closeCodes.malformed]).toContain(code)
    outcomes[code ? 'closed' : 'taken']++

    await witness.barrier()
    const stored = await readUpdates(server.parts.database.sql, workspace.id)
    const { doc } = new Replica(stored.map(({ data }) => data)).graph
    expect(Y.equalSnapshots(Y.snapshot(doc), Y.snapshot(witness.doc))).toBe(true)
  })
  await fc.assert(survives, fuzzing(100))
  expect(Math.min(outcomes.taken, outcomes.closed)).toBeGreaterThan(10)
})

test("a note that the runner's edit took past its limit can be cut down, and not added to", async ({
  workspace,
}) => {
  const runner = await openDocument(workspace, workspace.runner)
  runner.send(addNote(runner.doc, 'a'))
  runner.send(
    updateOf(runner.doc, () => runner.doc.getMap('texts').set('a', new Y.Text('x'.repeat(limits.note + 9)))),
  )
  await runner.barrier()

  const person = await openDocument(workspace)
  const text = person.doc.getMap<Y.Text>('texts').get('a')
  person.send(updateOf(person.doc, () => text.delete(0, 1)))
  await person.barrier()
  person.send(updateOf(person.doc, () => text.insert(0, 'y')))
  expect(await person.closed).toBe(closeCodes.pastLimit)
  await runner.barrier()
  expect(runner.doc.getMap<Y.Text>('texts').get('a').length).toBe(limits.note + 8)
})

test('a page whose note grew too long offline is taken back once the note is deleted', async ({
  workspace,
}) => {
  const offline = new Y.Doc()
  addNote(offline, 'a')
  offline.getMap('texts').set('a', new Y.Text('x'.repeat(limits.note + 1)))
  const offer = async () => {
    const person = await openDocument(workspace)
    person.socket.send(encodeSync('answer', Y.encodeStateAsUpdate(offline)))
    return Promise.race([person.barrier(), person.closed])
  }
  expect(await offer()).toBe(closeCodes.pastLimit)
  offline.getMap('nodes').delete('a')
  expect(await offer()).toBeUndefined()
})

test('drawings have one limit together, and erasing one makes room', async ({ workspace }) => {
  const person = await openDocument(workspace)
  const drawings = person.doc.getMap('annotations')
  const draw = (id: string) =>
    person.send(updateOf(person.doc, () => drawings.set(id, { text: 'x'.repeat(limits.drawingBytes / 5) })))
  for (const id of 'abcd') draw(id)
  person.send(updateOf(person.doc, () => drawings.delete('a')))
  draw('e')
  await person.barrier()
  draw('f')
  expect(await person.closed).toBe(closeCodes.pastLimit)
  const witness = await openDocument(workspace)
  expect([...witness.doc.getMap('annotations').keys()].sort()).toEqual([...'bcde'])
})
