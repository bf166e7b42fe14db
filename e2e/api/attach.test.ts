import { releaseKeyboard, takeKeyboard } from '@wireroom/protocol'
import xterm from '@xterm/headless'
import { spawn } from 'node-pty'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { openLive } from '../support/live-client.ts'
import { ScreenClient } from '../support/screen-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const wireroom = await startWireroom()
const ids = await wireroom.build({ Café: 'terminal', Twin: 'terminal', twin: 'terminal', Plan: 'note' })
const guestToken = await wireroom.invite('editor', 'Guest', { machineAccess: true })
const guest = await openLive(wireroom, guestToken)
afterAll(() => wireroom.dispose())

/** The command in a real terminal, of another size than the Node's. */
function attach(...args: string[]) {
  const size = { cols: 120, rows: 12 }
  const terminal = new xterm.Terminal({ ...size, allowProposedApi: true })
  const pty = spawn(process.execPath, [wireroom.cli, 'attach', ...args, '--data', wireroom.data], {
    ...size,
    env: { ...wireroom.env, WIREROOM_TOKEN: guestToken },
  })
  pty.onData((data) => terminal.write(data))
  const running = new Set([pty])
  const exited = new Promise((resolve) =>
    pty.onExit(({ exitCode }) => running.delete(pty) && resolve(exitCode)),
  )
  onTestFinished(() => running.forEach((each) => void each.kill()))
  const lines = () => Array.from({ length: terminal.rows }, (_, y) => terminal.buffer.active.getLine(y))
  const text = () =>
    lines()
      .map((line) => line.translateToString().trimEnd())
      .join('\n')
  const shows = (wanted: string | RegExp) => expect.poll(text, { timeout: 30_000 }).toMatch(wanted)
  return { terminal, pty, exited, lines, shows }
}

test('a person types in a Terminal from their own, sees what the Canvas sees, and leaves it running', async () => {
  const canvas = new ScreenClient(guest, ids.Café)
  const { terminal, pty, exited, lines, shows } = attach('CAFE\u0301')
  await shows(/[$#]\n.*Ctrl\+\] leaves · Café/s)
  pty.write(`seq 40; printf '\\e[31m日本%s\\e[0m\\n' 語; printf "%0$((COLUMNS + 3))d\\n" 7\r`)
  // The line wraps where the Node's grid ends, and the view has followed the cursor down.
  await shows(/日本語\n0+\n007\n/)
  expect(
    lines()
      .find((line) => line.translateToString().startsWith('日本語'))
      .getCell(0)
      .getFgColor(),
  ).toBe(1)
  await expect.poll(() => canvas.text()).toContain('日本語')

  pty.write('\x1d')
  expect(await exited).toBe(0)
  await shows('Left "Café"')
  expect([terminal.buffer.active.type, terminal.modes.bracketedPasteMode]).toEqual(['normal', false])
  expect(await canvas.type('echo "still $((6 * 7))"\r')).toBeUndefined()
  await expect.poll(() => canvas.text()).toContain('still 42')
  await guest.peer.call(releaseKeyboard, { node: ids.Café })
})

test("another person's keyboard is taken only with --take, and a deleted Node ends it", async () => {
  const polite = attach(ids.Twin)
  await polite.shows(/[$#]\n/)
  await guest.peer.call(takeKeyboard, { node: ids.Twin })
  polite.pty.write('x')
  await polite.shows('Guest has the keyboard')

  const bold = attach(ids.Twin, '--take')
  await bold.shows('leaves')
  bold.pty.write('echo "mine $((6 * 7))"\r')
  await polite.shows('mine 42')

  const ambiguous = attach('twin')
  await ambiguous.shows(new RegExp(`Several Nodes.*${ids.twin}`, 's'))
  await wireroom.batch({ op: 'delete', node: ids.Twin })
  expect(await Promise.all([polite.exited, bold.exited, ambiguous.exited])).toEqual([1, 1, 1])
  await polite.shows('No Node has the id')
})

test('a Node without a terminal is refused, with those that have one', async () => {
  const { shows, exited } = attach('Plan')
  await shows(/No Node named "Plan" has a terminal.*Café/s)
  expect(await exited).toBe(1)
})

test("the owner's token is taken back however the command ends", async () => {
  const tokens = async () => (await wireroom.api('GET /api/me/tokens')).tokens.length
  await expect.poll(tokens).toBe(1)
  const { pty, shows } = attach('Café')
  await shows('leaves')
  expect(await tokens()).toBe(2)
  pty.kill('SIGKILL')
  await expect.poll(tokens).toBe(1)
})

test('with --url a person acts as themselves', async () => {
  const canvas = new ScreenClient(guest, ids.Café)
  await guest.peer.call(takeKeyboard, { node: ids.Café })
  // The owner would be told that Guest has the keyboard.
  const { pty, shows } = attach('Café', '--url', `${wireroom.url}/?w=${wireroom.workspace}`)
  await shows('leaves')
  pty.write('echo "afar $((6 * 7))"\r')
  await expect.poll(() => canvas.text()).toContain('afar 42')
  await attach('Café', '--url', wireroom.url, '--workspace', 'Other').shows(/Workspace "Other".*project/s)
})
