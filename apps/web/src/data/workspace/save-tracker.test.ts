import { expect, test } from 'vitest'
import { SaveTracker } from './save-tracker.ts'

function connected() {
  const inFlight: number[] = []
  const saves = new SaveTracker((barrier) => inFlight.push(barrier))
  const answer = () => saves.answered(inFlight.shift() ?? Number.NaN)
  saves.synced()
  answer()
  answer()
  return { saves, inFlight, answer }
}

test('an edit made while a barrier is in flight is not saved by that barrier', () => {
  const { saves, inFlight, answer } = connected()
  expect(saves.state.get()).toBe('saved')
  for (let edit = 0; edit < 100; edit++) saves.edited()
  expect(inFlight).toHaveLength(1)
  answer()
  expect(saves.state.get()).toBe('saving')
  answer()
  expect(saves.state.get()).toBe('saved')
  expect(inFlight).toEqual([])
})

test('the first barrier after a reconnection saves nothing, since the offline edits may be behind it', () => {
  const { saves, inFlight, answer } = connected()
  saves.dropped()
  saves.edited()
  expect([saves.state.get(), inFlight]).toEqual(['offline', []])
  saves.synced()
  answer()
  expect(saves.state.get()).toBe('saving')
  answer()
  expect(saves.state.get()).toBe('saved')
})

test('callers resume in order, each once its own edits are saved, and a drop releases the rest', async () => {
  const { saves, answer } = connected()
  const outcomes: string[] = []
  const ask = (name: string) => saves.saved().then((saved) => outcomes.push(`${name} ${saved}`))
  saves.edited()
  const early = [ask('a'), ask('b')]
  saves.edited()
  const late = ask('c')
  answer()
  await Promise.all(early)
  expect(outcomes).toEqual(['a true', 'b true'])
  saves.dropped()
  await Promise.all([late, ask('d')])
  expect(outcomes.slice(2)).toEqual(['c false', 'd false'])
})
