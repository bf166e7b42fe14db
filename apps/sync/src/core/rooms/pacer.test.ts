import { expect, onTestFinished, test, vi } from 'vitest'
import { Pacer } from './pacer.ts'

function pacerFor(readers: number) {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const sends: string[] = []
  const pacer = new Pacer<string>(
    () => readers,
    (items) => sends.push(items.join('')),
  )
  return { pacer, sends }
}

test.each([
  [2, 0],
  [13, 10],
  [5000, 33],
])('with %i readers the first item goes at once, and the next share a send after %i ms', (readers, ms) => {
  const { pacer, sends } = pacerFor(readers)
  const start = Date.now()
  for (const item of 'abc') pacer.push(item)
  expect(sends).toEqual(['a'])
  vi.advanceTimersToNextTimer()
  expect([sends, Date.now() - start]).toEqual([['a', 'bc'], ms])
})

test('those who wait keep their order, even when somebody hurries a send', async () => {
  const { pacer, sends } = pacerFor(50)
  for (const item of 'ab') pacer.push(item)
  void pacer.sent().then(() => sends.push('first'))
  pacer.flush()
  pacer.push('c')
  void pacer.sent().then(() => sends.push('second'))
  await vi.runAllTimersAsync()
  expect(sends).toEqual(['a', 'b', 'c', 'first', 'second'])
})
