import { expect, test } from 'vitest'
import { Arbiter } from './arbiter.ts'
import { Draft } from './draft.ts'

test.each([
  ['text', 'hi', true],
  ['text that was sent', 'hi\r', false],
  ['text that was erased', 'h🙂\x7f\x7f', false],
  ['text that was dropped', 'hi\x03', false],
  ['text after the cursor', 'hi\x1b[D\x15', true],
  ['a line from the history', '\x1b[A\x7f', true],
  ['a paste that ends in a line break', '\x1b[200~one\r\x1b[201~', true],
  ['a second line', 'one\x1b\r', true],
  ['a line that goes on after a backslash', 'one\\\r', true],
  ['Esc, Shift+Tab and the mouse', '\x1b[Z\x1b[<0;3;4M\x1b', false],
])('%s', (_, keys, exists) => {
  const draft = new Draft()
  draft.follow(keys)
  expect(draft.exists).toBe(exists)
})

test("a person's keys wait for the end of a turn, and their draft refuses the next", async () => {
  let written = ''
  const arbiter = new Arbiter((keys) => {
    written += keys
  })
  const agent = { type: 'agent', id: 'builder', name: 'Builder' } as const
  await arbiter.turn(agent, async (send) => {
    send('message')
    arbiter.press({ type: 'person', id: 'owner', name: 'Owner' }, 'mine')
    send('\r')
  })
  expect(await arbiter.turn(agent, async (send) => send('more'))).toMatchObject({ code: 'busy' })
  expect(written).toBe('message\rmine')
})
