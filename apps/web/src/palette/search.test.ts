import { expect, test } from 'vitest'
import { search } from './search.ts'

const group = (heading: string, ...titles: string[]) => ({
  heading,
  entries: titles.map((title) => ({ id: title, icon: null, title, run() {} })),
})
const groups = [group('Add', 'Sticky Note', 'Terminal'), group('Go to', 'Test terminal', 'Résumé', 'Note')]
const found = (query: string) =>
  search(groups, query).flatMap(({ entries }) => entries.map(({ title }) => title))

test('the closest title comes first, whichever group holds it', () => {
  expect(found('note')).toEqual(['Note', 'Sticky Note'])
  expect(found('term')).toEqual(['Terminal', 'Test terminal'])
  expect(found('add term')).toEqual(['Terminal'])
})

test('case, accents, spaces and the order of words do not matter', () => {
  expect(found(' RESUME ')).toEqual(['Résumé'])
  expect(found('terminal  test')).toEqual(['Test terminal'])
  expect(found('')).toHaveLength(5)
})
