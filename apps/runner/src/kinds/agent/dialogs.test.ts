import type { InboxAnswer, InboxQuestion } from '@wireroom/protocol'
import { expect, test } from 'vitest'
import { Dialogs } from './dialogs.ts'

/** The dialogs of a CLI that is answered with a key. */
function keyed() {
  const open = new Map<InboxQuestion, (answer?: InboxAnswer) => void>()
  const pressed: boolean[] = []
  const dialogs = new Dialogs({
    agent: 'builder',
    label: () => 'Builder',
    screen: () => 'The screen',
    press: (allow) => pressed.push(allow),
    inbox: {
      ask: (question, signal) =>
        new Promise((resolve) => {
          open.set(question, resolve)
          signal.addEventListener('abort', () => open.delete(question))
        }),
    },
  })
  return {
    dialogs,
    pressed,
    run: (text: string) => dialogs.announce({ wish: 'run it', detail: { format: 'code', text } }, 0),
    items: () => [...open.keys()].map(({ detail, choices }) => `${detail?.text}: ${choices.length} choices`),
    allow() {
      for (const answer of open.values()) answer({ choice: 'allow', by: { id: 'o', name: 'Owner' }, at: '' })
    },
  }
}

test('a request is offered once its dialog shows, and one answer presses one key', async () => {
  const { dialogs, run, items, allow, pressed } = keyed()
  const answered = run('make')
  dialogs.follow(undefined, true, 100)
  expect(items()).toEqual([])
  dialogs.follow('permission', true, 200)
  expect(items()).toEqual(['make: 2 choices'])
  allow()
  expect(await answered).toBe(true)
  expect(pressed).toEqual([true])
})

test('with two requests waiting, people are sent to the terminal', () => {
  const { dialogs, run, items } = keyed()
  void run('make')
  dialogs.follow('permission', true, 0)
  void run('make clean')
  for (const now of [100, 2000]) dialogs.follow('permission', true, now)
  expect(items()).toEqual(['The screen: 0 choices'])
})

test('an answer that comes just after a key in the terminal presses nothing', async () => {
  const { dialogs, run, allow, pressed } = keyed()
  const answered = run('make')
  dialogs.follow('permission', true, 0)
  dialogs.typed()
  allow()
  await answered
  expect(pressed).toEqual([])
})

test('a dialog that a person opened is not in the inbox', () => {
  const { dialogs, items } = keyed()
  for (const now of [0, 5000]) dialogs.follow('other', false, now)
  expect(items()).toEqual([])
})
