import { expect, test } from 'vitest'
import { envelope, taskOf } from './envelope.ts'

test.each([
  ['Owner', 'From Owner: Review it (all of it): now'],
  [
    'the Coding Agent "Builder (two)", in reply to k3f9 (To answer, call message_send with to "a1")',
    'From the Coding Agent "Builder (two)", in reply to k3f9: Review it (all of it): now',
  ],
])('the card shows a prompt from %s as its sender and its words', (sender, task) => {
  expect(taskOf(envelope(sender, 'Review it (all of it):\nnow').text)).toBe(task)
})
