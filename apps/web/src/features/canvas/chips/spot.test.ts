import { applyBatch, owner, sketch } from '@wireroom/rules/sketch'
import { expect, test } from 'vitest'
import { curveBetween } from '../wires/curve.ts'
import { spotOf } from './spot.ts'

/** The chip between `builder` and `note`, which are far apart in a row, with `note2` at the given place. */
function spotWith(wires: string, x: number, y: number, noteX = 1200) {
  const graph = sketch(wires)
  const boxes = { builder: { x: 0, y: 0 }, note: { x: noteX, y: 0 }, note2: { x, y } }
  const ops = Object.entries(boxes).map(([node, at]) => ({
    op: 'place',
    node,
    box: { ...at, w: 400, h: 300 },
  }))
  applyBatch(graph, owner, ops)
  return spotOf(graph, ['builder', 'note'], curveBetween(ops[0].box, ops[1].box))
}

test('a chip is at the midpoint, unless a card lies there', () => {
  expect(spotWith('builder - note, note2', 600, 500)).toEqual({ x: 800, y: 150 })
  const { x, y } = spotWith('builder - note, note2', 550, 0)
  expect(y).toBeCloseTo(150)
  expect(x).toBeGreaterThan(950 + 40)
  expect(x).toBeLessThan(1200 - 40)
})

test('it does not move onto the chip of a shorter wire', () => {
  const { x, y } = spotWith('builder - note, builder - note2', 600, 0, 1040)
  expect(x).toBeGreaterThan(400)
  expect(x).toBeLessThan(600)
  expect(Math.abs(y - 150)).toBeGreaterThan(30)
})
