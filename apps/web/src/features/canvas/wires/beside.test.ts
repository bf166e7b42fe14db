import { expect, test } from 'vitest'
import { offsetBeside } from './beside.ts'

test.each([
  ['with room', { x: 20, y: 20 }, { x: 14, y: 14 }],
  ['in the lower right corner', { x: 350, y: 600 }, { x: -274, y: -114 }],
  ['where neither side has room', { x: 180, y: 20 }, { x: -172, y: 14 }],
  ['past the edge', { x: 500, y: -50 }, { x: -408, y: 58 }],
])('a box beside a pointer %s stays in view', (_, pointer, offset) => {
  expect(offsetBeside(pointer, { w: 260, h: 100 }, { w: 360, h: 700 })).toEqual(offset)
})
