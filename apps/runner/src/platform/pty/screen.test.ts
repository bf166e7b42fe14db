import { expect, test } from 'vitest'
import { withoutQueries } from './escapes.ts'
import { Screen } from './screen.ts'

const grid = { cols: 20, rows: 6 }

test('wherever output is cut, someone who joins there ends with the same screen and sees no query', () => {
  const output =
    '\x1b[1;31mred\x1b[m\x1b]0;title\x1b\\\x1b[6n\r\n\x1b]11;?\x1b\\\x1b(Bwide 한글\x1b[?25l\x1b[?1006h' +
    '\x1b[3;5r\x1b[5Hone\r\ntwo\r\nthree\r\nfour\x1b[c'
  for (let cut = 0; cut <= output.length; cut++) {
    const [screen, copy] = [new Screen(grid), new Screen(grid)]
    const replies = { screen: 0, copy: 0 }
    screen.on('reply', () => replies.screen++)
    copy.on('reply', () => replies.copy++)
    screen.write(output.slice(0, cut))
    copy.write(screen.snapshot(100).data)
    screen.on('output', (text) => copy.write(withoutQueries(text)))
    screen.write(output.slice(cut))

    expect(copy.text(), `cut at ${cut}`).toBe('red\nwide 한글\ntwo\nthree\nfour')
    expect(copy.snapshot(100)).toEqual(screen.snapshot(100))
    expect(replies).toEqual({ screen: 3, copy: 0 })
  }
})

test("a new session starts in plain modes, with the last one's text above it or out of sight", () => {
  for (const blank of [false, true]) {
    const screen = new Screen(grid)
    screen.write('kept\r\n\x1b[?1049h\x1b[?1002h\x1b[?2004h\x1b[?25leditor\x1b[3')
    screen.turnPage(blank)
    screen.write('new')
    expect(screen.lines()).toEqual(['kept', '─── restarted ───', 'new'])
    expect(screen.text().includes('kept')).toBe(!blank)
    expect(screen.terminal.modes).toEqual(new Screen(grid).terminal.modes)
    expect(screen.cursorShown).toBe(true)
  }
})
