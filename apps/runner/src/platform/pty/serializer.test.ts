import { SerializeAddon } from '@xterm/addon-serialize'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { Screen } from './screen.ts'

const grid = { cols: 20, rows: 6 }

function open(): { screen: Screen; whole: SerializeAddon } {
  const [screen, whole] = [new Screen(grid), new SerializeAddon()]
  screen.terminal.options.scrollback = 400
  screen.terminal.loadAddon(whole)
  return { screen, whole }
}

/** What a viewer holds once it has been sent `data`. */
function drawn({ grid }: Screen, data: string) {
  const { screen, whole } = open()
  screen.resize(grid)
  screen.write(data)
  return { lines: screen.lines(), cells: whole.serialize() }
}

const lines = fc.constantFrom(
  'plain',
  '',
  '\x1b[1;31mred, and left on',
  '\x1b[m한글 that goes on for longer than two rows of the grid',
  '\x1b[42madded\x1b[K\x1b[m\r\nshort',
)
const step = fc.oneof(
  { weight: 5, arbitrary: fc.array(fc.tuple(lines, fc.integer({ min: 1, max: 60 })), { maxLength: 8 }) },
  fc.constantFrom('\x1b[3J', '\x1bc', '\x1b[?1049h', '\x1b[?1049l', '\x1b[2;4r', '\x1b[r\x1b[6H'),
  fc.record({ cols: fc.integer({ min: 20, max: 30 }), rows: fc.integer({ min: 4, max: 9 }) }),
)

test('kept pages draw what serializing everything afresh would, whatever happens in between', () => {
  const steps = fc.array(fc.tuple(step, fc.constantFrom(0, 170, 400)), { minLength: 6, maxLength: 12 })
  fc.assert(
    fc.property(steps, (steps) => {
      const { screen, whole } = open()
      let count = 0
      for (const [step, scrollback] of steps) {
        if (typeof step === 'string') screen.write(step)
        else if (!Array.isArray(step)) screen.resize(step)
        else for (const [line, times] of step) screen.write(`${count++}\r\n${`${line}\r\n`.repeat(times)}`)
        const { data } = screen.snapshot(scrollback)
        expect(drawn(screen, data)).toEqual(drawn(screen, whole.serialize({ scrollback })))
      }
    }),
    { seed: 1, numRuns: 30 },
  )
})

test('after a little more output, a long scrollback is not serialized again', () => {
  const screen = new Screen(grid)
  screen.write('line\r\n'.repeat(11_000))
  screen.history()
  screen.write('more\r\n'.repeat(70))
  const serialize = vi.spyOn(SerializeAddon.prototype, 'serialize')
  expect(screen.history().match(/line|more/g)).toHaveLength(10_005)
  expect(serialize.mock.calls.length).toBeLessThan(6)
})
