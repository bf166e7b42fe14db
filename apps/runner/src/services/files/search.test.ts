import * as fuzzysort from 'fuzzysort'
import { expect, test, vi } from 'vitest'
import { PathIndex } from './search.ts'

const many = Array.from(
  { length: 100_000 },
  (_, n) => `packages/part-${n % 300}/src/components/widget-${n}.tsx`,
)
const wanted = 'some/very/deep/folder/of/the/project/that/is/long/Café-Widget.tsx'
const index = new PathIndex([...many, wanted])

test.each([
  ['widget-77123', many[77123]],
  ['cafe', wanted],
  ['widget deep', wanted],
  ['wdgt99999', many[99999]],
  ['widget', expect.stringMatching(/widget-\d\.tsx/)],
  ['zzz', undefined],
])('among 100,000 paths, "%s" finds its file and ranks only a few', (query, path) => {
  const go = vi.fn(fuzzysort.go)
  expect(index.search({ ...fuzzysort, go }, query, 50, () => true)[0]?.path).toEqual(path)
  expect(go.mock.calls[0][1].length).toBeLessThanOrEqual(1000)
})
