import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Box, overlaps } from '../box.ts'
import { BoxIndex } from './box-index.ts'

test('an obstacle is found exactly when some box overlaps the area', () => {
  // Multiples of 256 put many edges exactly on the borders of cells.
  const units = (min: number, max: number) => fc.integer({ min, max }).map((count) => count * 256)
  const box = fc.record({ x: units(-12, 12), y: units(-12, 12), w: units(1, 10), h: units(1, 10) })
  const moves = fc.array(fc.tuple(fc.constantFrom(...'abcde'), fc.option(box, { nil: undefined })))
  fc.assert(
    fc.property(moves, box, (steps, area) => {
      const index = new BoxIndex()
      for (const [id, to] of steps) index.set(id, to)
      const inTheWay = [...new Map<string, Box>(steps).values()].filter(
        (each) => each && overlaps(each, area),
      )
      expect(inTheWay.length > 0 ? inTheWay : [undefined]).toContain(index.obstacle(area))
    }),
    { seed: 1, numRuns: 500 },
  )
})
