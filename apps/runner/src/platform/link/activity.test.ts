import { EventEmitter } from 'node:events'
import { appendActivity, Peer, Router } from '@wireroom/protocol'
import { sketch } from '@wireroom/rules/sketch'
import { expect, test } from 'vitest'
import { Store } from '../store/store.ts'
import { Activity } from './activity.ts'

test('a backlog that is larger than a frame reaches sync whole and in order', async () => {
  const summaries = []
  const router = new Router(expect.fail)
  router.call(
    appendActivity,
    ({ events }) => void summaries.push(...events.map(({ event }) => event.summary)),
  )
  const sync = new Peer((frame) => peer.receive(frame), router.dispatch)
  const peer = new Peer((frame) => sync.receive(frame), router.dispatch)
  const link = Object.assign(new EventEmitter(), { peer })
  const activity = new Activity(new Store(':memory:'), link, sketch('builder - note'))

  const sent = Array.from({ length: 100 }, (_, index) => `step ${index}`)
  const data = { texts: Array(5).fill('線'.repeat(9900)) }
  for (const summary of sent)
    activity.record({ type: 'agent', id: 'builder' }, { action: 'step', summary, data })
  await expect.poll(() => summaries).toEqual(sent)
})

test('the log goes on after the disk has failed between a sending and its answer', async () => {
  const store = new Store(':memory:')
  store.onFault = () => {}
  const summaries = []
  const call = async (_, { events }) => {
    // Only the first sending meets the failure.
    store.db.pragma(`query_only = ${summaries.length === 0}`)
    summaries.push(...events.map(({ event }) => event.summary))
  }
  const activity = new Activity(store, Object.assign(new EventEmitter(), { peer: { call } }), sketch('note'))
  const record = (summary: string) => activity.record({ type: 'system' }, { action: 'step', summary })

  record('before')
  await expect.poll(() => summaries).toContain('before')
  record('during')
  await expect.poll(() => summaries).toContain('during')
})
