import { expect, test } from 'vitest'
import { needingNodes, rosterOf, waitingItems } from './attention.ts'

const item = (nodes: string[], minute: number, answer?: object) =>
  ({ nodes, title: `Asked at ${minute}`, at: `2030-01-01T10:0${minute}:00Z`, answer }) as never

test('those who have waited longest come first, then failures, then the busy', () => {
  const tones = {
    a10: 'good',
    a2: 'good',
    busy: 'busy',
    failed: 'failed',
    dialog: 'attention',
    late: 'good',
    early: 'busy',
  }
  const statuses = new Map(
    Object.entries(tones).map(([id, tone]) => [id, { summary: { state: id, label: id, tone } } as never]),
  )
  const waiting = waitingItems([
    item(['late', 'a2'], 3),
    item(['early'], 4),
    item(['early'], 2),
    item(['a10'], 1, {}),
  ])
  const roster = rosterOf(
    Object.keys(tones).map((id) => ({ id, label: id })),
    statuses,
    waiting,
  )

  expect(roster.map(({ id }) => id)).toEqual(['early', 'late', 'dialog', 'failed', 'busy', 'a2', 'a10'])
  expect(roster[0].summary).toEqual({
    state: 'early',
    label: 'Needs you',
    tone: 'attention',
    detail: 'Asked at 2',
  })
  expect(needingNodes(waiting, statuses)).toEqual(['early', 'late', 'dialog'])
})
