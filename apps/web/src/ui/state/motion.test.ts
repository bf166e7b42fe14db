import { expect, onTestFinished, test, vi } from 'vitest'
import { inMotion, inTurn } from './motion.ts'

test('work takes turns during motion, and none is left waiting after it', () => {
  let nextFrame: FrameRequestCallback | undefined
  const request = (callback?: FrameRequestCallback) => {
    nextFrame = callback
  }
  vi.stubGlobal('requestAnimationFrame', request).stubGlobal('cancelAnimationFrame', () => request())
  onTestFinished(() => void vi.unstubAllGlobals())
  const done: string[] = []
  const ask = (name: string) => inTurn(() => done.push(name))

  ask('at rest')
  inMotion.set(true)
  const [, withdraw] = ['first', 'withdrawn', 'second', 'third'].map(ask)
  withdraw?.()
  expect(done).toEqual(['at rest'])

  // A long frame gives one turn, and the short one after it none.
  nextFrame?.(1000)
  nextFrame?.(1016)
  expect(done).toEqual(['at rest', 'first'])

  inMotion.set(false)
  expect(done).toEqual(['at rest', 'first', 'second', 'third'])
  expect(nextFrame).toBeUndefined()
})
