import { expect, test } from 'vitest'
import { clip } from './text.ts'

test('clipping stays within the length, and never cuts an emoji in half', () => {
  expect([3, 4, 5, 6].map((length) => clip('ab🎉cd', length))).toEqual(['ab…', 'ab…', 'ab🎉…', 'ab🎉cd'])
})
