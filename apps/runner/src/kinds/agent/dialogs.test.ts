import { expect, test } from 'vitest'
import { Dialogs } from './dialogs.ts'

/** The dialogs of a CLI that is answered with a key. */
function keyed(screen = () => 'The screen') {
  const requests = []
  const open = () => requests.filter(({ signal }) => !signal.aborted)
  const pressed: boolean[] = []
  const dialogs = new Dialogs({
    screen,
    press: (allow) => pressed.push(allow),
    request: (request) => requests.push(request),
  })
  return {
    dialogs,
    pressed,
    requests,
    run: (text: string) => dialogs.announce({ wish: 'run it', detail: { format: 'code', text } }, 0),
    items: () => open().map(({ detail, wish }) => `${detail.text}: ${wish ?? 'in the terminal'}`),
    allow() {
      for (const { answer } of open()) answer(true, { id: 'o', name: 'Owner' })
    },
  }
}

test('a request is offered once its dialog shows, and one answer presses one key', async () => {
  const { dialogs, run, items, allow, pressed } = keyed()
  const answered = run('make')
  dialogs.follow(undefined, true, 100)
  expect(items()).toEqual([])
  dialogs.follow('permission', true, 200)
  expect(items()).toEqual(['make: run it'])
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
  expect(items()).toEqual(['The screen: in the terminal'])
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

test('a dialog that follows another with no gap replaces it, and a moved selection does not', () => {
  let screen = ''
  const { dialogs, items, requests } = keyed(() => screen)
  function show(text: string, ...times: number[]) {
    screen = text
    for (const now of times) dialogs.follow('other', true, now)
  }
  show('Trust it? > Yes, No (1s)', 0, 1000)
  show('Trust it? Yes, > No (2s)', 2000, 4000)
  show('Use this', 4100, 4200)
  expect(requests).toHaveLength(1)
  show('Use this key?', 4300, 5300, 9000)
  expect(items()).toEqual(['Use this key?: in the terminal'])
  expect(requests).toHaveLength(2)
})
