import { expect, onTestFinished, test, vi } from 'vitest'
import { Handles } from './handles.ts'

test("an agent's older results are let go, timers and all, and a running call never is", async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const handles = new Handles()
  const add = (outcome) => handles.add('builder', { action: { type: 'open' }, outcome })
  const running = add(new Promise(() => {}))
  const settled = Array.from({ length: 200 }, () => add(Promise.resolve({})))
  await vi.advanceTimersByTimeAsync(0)

  const kept = settled.filter((handle) => handles.get('builder', handle))
  expect(kept).toEqual(settled.slice(-33))
  expect(vi.getTimerCount()).toBe(kept.length)
  expect(handles.get('builder', running)).toBeDefined()
  expect(handles.get('reviewer', running)).toBeUndefined()
})
