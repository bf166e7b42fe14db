import { expect, test } from 'vitest'
import { Store } from '../../platform/store/store.ts'
import { DeletedSessions } from './deleted.ts'
import { SessionRecords } from './records.ts'

test('a deleted Node leaves nothing in the store, and comes back with its scrollback, still stopped', () => {
  const records = new SessionRecords(new Store(':memory:'))
  const deleted = new DeletedSessions(records)
  records.setHistory('shell', 'older')
  records.setStopped('shell', true)
  deleted.add('shell', 'latest')
  expect(records.nodes()).toEqual([])
  deleted.restore('shell')
  expect([records.history('shell'), records.isStopped('shell')]).toEqual(['latest', true])
})

test('the oldest scrollback makes room for the newest', () => {
  const records = new SessionRecords(new Store(':memory:'))
  const deleted = new DeletedSessions(records)
  deleted.add('first', 'x'.repeat(31_999_999))
  deleted.add('second', 'kept')
  for (const node of ['first', 'second']) deleted.restore(node)
  expect(records.nodes()).toEqual(['second'])
})
