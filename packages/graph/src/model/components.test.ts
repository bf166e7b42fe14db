import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Components } from './components.ts'

const ids = [...'abcdefgh']

function search(edges: Set<string>, start: string): string[] {
  const found = new Set([start])
  for (const id of found) for (const next of ids) if (edges.has([id, next].sort().join(''))) found.add(next)
  return [...found].sort()
}

test('components kept edge by edge equal those found by searching', () => {
  const ends = fc.shuffledSubarray(ids, { minLength: 2, maxLength: 2 })
  const toggles = fc.array(fc.tuple(ends, fc.boolean()), { maxLength: 80, size: 'max' })
  fc.assert(
    fc.property(toggles, (steps) => {
      const components = new Components()
      const edges = new Set<string>()
      for (const [[a, b], present] of steps) {
        components[present ? 'join' : 'part'](a, b)
        edges[present ? 'add' : 'delete']([a, b].sort().join(''))
        const expected = ids.map((id) => search(edges, id).join(''))
        expect(ids.map((id) => [...components.members(id)].sort().join(''))).toEqual(expected)
        expect(ids.map((id) => ids.filter((to) => components.together(id, to)).join(''))).toEqual(expected)
      }
    }),
    { seed: 1, numRuns: 150 },
  )
})

test('a chain too long for recursion parts in the middle', () => {
  const components = new Components()
  for (let index = 1; index < 10_000; index++) components.join(`${index - 1}`, `${index}`)
  components.part('3999', '4000')
  expect([components.members('0').size, components.members('9999').size]).toEqual([4000, 6000])
})
