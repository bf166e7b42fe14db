import { documentMessage } from '@wireroom/protocol'
import { encode, writeVarUint } from 'lib0/encoding'
import { expect, test, vi } from 'vitest'
import * as sync from 'y-protocols/sync'
import * as Y from 'yjs'
import { dial } from '../../platform/link/dial.ts'
import { Replica } from './replica.ts'

// The test plays sync, so that it can choose when a barrier is answered.
vi.mock('../../platform/link/dial.ts')

test('an edit made while a barrier is on its way stays unconfirmed, for the next batch to journal', async () => {
  const replica = new Replica({}, { workspace: 'w', epoch: 'e' })
  const sent = []
  const line = vi.mocked(dial).mock.calls[0][2]((bytes) => sent.push(bytes))
  const stored = new Y.Doc()
  for (const step of [sync.writeSyncStep1, sync.writeSyncStep2]) {
    line.receive(
      encode((encoder) => {
        writeVarUint(encoder, documentMessage.sync)
        step(encoder, stored)
      }),
    )
  }
  const write = (text) => replica.doc.getText('note').insert(replica.doc.getText('note').length, text)

  write('stored, ')
  Y.applyUpdate(stored, Y.encodeStateAsUpdate(replica.doc))
  const barrier = replica.barrier()
  const echo = sent.at(-1)
  write('between, ')
  line.receive(echo)
  await barrier
  write('batch')

  expect(Buffer.from(replica.unconfirmed()).includes('stored')).toBe(false)
  Y.applyUpdate(stored, replica.unconfirmed())
  expect(stored.getText('note').toString()).toBe('stored, between, batch')
})
