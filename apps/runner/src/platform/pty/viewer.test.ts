import type { ScreenItem } from '@wireroom/protocol'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Screen } from './screen.ts'
import { showScreen } from './viewer.ts'

const grid = { cols: 20, rows: 6 }
const flood = Array.from({ length: 8000 }, (_, line) => `line ${line}\r\n`).join('')

function watch() {
  const screen = new Screen(grid)
  const viewer = { copy: new Screen(grid), items: 0 }
  const sink = {
    hasRoom: true,
    room: async () => {},
    end() {},
    send(item: ScreenItem) {
      viewer.items++
      if (item.type === 'paint') viewer.copy = new Screen(grid)
      if ('data' in item) viewer.copy.write(item.data)
    },
  }
  const watching = new AbortController()
  onTestFinished(() => watching.abort())
  showScreen(screen, { sink, signal: watching.signal, scrollback: 10_000, session: () => 'session' })
  return { screen, viewer, sink }
}

test('after Ctrl+C in a flood the prompt waits for no timer, and the scrollback follows', async () => {
  const { screen, viewer } = watch()
  screen.write(flood)
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now())
  screen.emit('interrupt')
  screen.write(flood.slice(0, 4000))
  screen.write('^C\r\nready$')
  clock.mockRestore()
  expect(viewer.copy.text()).toBe(screen.text())
  expect(viewer.copy.lines()).not.toContain('line 4000')
  await expect.poll(() => viewer.copy.lines(), { timeout: 30_000 }).toEqual(screen.lines())
})

test('Ctrl+C sends nothing to a stalled viewer, and a flood that ignores it is skipped again', () => {
  const { screen, viewer, sink } = watch()
  screen.write(flood)
  sink.hasRoom = false
  screen.emit('interrupt')
  expect(viewer.items).toBe(1)

  sink.hasRoom = true
  screen.emit('interrupt')
  screen.write(flood)
  screen.write('more')
  expect(viewer.items).toBe(2)
})
