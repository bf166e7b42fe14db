import { expect, test } from 'vitest'
import { contentsOf } from './contents.ts'
import { type Group, search } from './search.ts'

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

const text = 'Monday\nAsk whether we should add a Café near the terminal\nBuy milk'
const [plan, second] = group('', 'Plan', 'Terminal 2').entries
const canvas: Group[] = [
  { ...group('Add', 'Terminal'), does: 'add' },
  { heading: 'Go to', does: 'find', entries: [{ ...plan, contents: contentsOf(text) }, second] },
]
const listed = (query: string) =>
  search(canvas, query).flatMap(({ entries }) => entries.map(({ title, detail }) => detail ?? title))

test('a Node that is there comes before adding one, unless that is asked for', () => {
  expect(listed('terminal')).toEqual(['Terminal 2', '…near the terminal', 'Terminal'])
  expect(listed('add terminal')[0]).toBe('Terminal')
  expect(listed('')[0]).toBe('Terminal')
})

test('words inside a note find it, and are shown', () => {
  expect(listed('CAFE')).toEqual(['…add a Café near the terminal'])
  expect(listed('plan milk')).toEqual(['Buy milk'])
  expect(listed('milk tea')).toEqual([])
})
