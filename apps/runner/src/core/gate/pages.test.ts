import fc from 'fast-check'
import { expect, test } from 'vitest'
import { firstPage } from './pages.ts'

const limit = 6000

function pagesOf(result) {
  const { page, rest } = firstPage(result, limit)
  return rest ? [page, ...pagesOf(rest)] : [page]
}

test('a result that fits is one page, unchanged', () => {
  expect(pagesOf({ text: 'short', exitCode: 0 })).toEqual([{ text: 'short', exitCode: 0 }])
})

test('pages fit the limit, and join to the whole result', () => {
  const long = fc
    .tuple(fc.constantFrom('a', '"', '\u0001', '😀', 'é\n'), fc.integer({ min: 1001, max: 9000 }))
    .map(([unit, count]) => unit.repeat(count))
  const rows = fc.array(fc.record({ id: fc.nat(), name: fc.string({ maxLength: 200 }) }), {
    maxLength: 300,
    size: 'max',
  })
  fc.assert(
    fc.property(long, rows, (text, nodes) => {
      const pages = pagesOf({ exitCode: 3, text, nodes })
      for (const page of pages) {
        expect(
          JSON.stringify({ ...page, truncated: true, handle: 'x'.repeat(12) }).length,
        ).toBeLessThanOrEqual(limit)
        expect((page.text ?? '').isWellFormed()).toBe(true)
      }
      expect(pages[0].exitCode).toBe(3)
      expect(pages.map((page) => page.text ?? '').join('')).toBe(text)
      expect(pages.flatMap((page) => page.nodes ?? [])).toEqual(nodes)
    }),
    { seed: 1, numRuns: 60, endOnFailure: true },
  )
})

test('a long map is split by its entries', () => {
  const refs = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`ref${index}`, `id${index}`]))
  const pages = pagesOf({ refs })
  expect(pages.length).toBeGreaterThan(1)
  expect(Object.assign({}, ...pages.map((page) => page.refs))).toEqual(refs)
})

test('an item that is larger than a page is shortened, says so, and does not hold up the next', () => {
  const rows = pagesOf({ rows: [['x'.repeat(20_000)], ['next']] }).flatMap((page) => page.rows)
  expect(rows).toEqual([expect.stringMatching(/^\["x+… \(too long to show whole\)$/), ['next']])
})
