import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { difference, merge } from './difference.ts'

const texts = fc.string({
  unit: fc.constantFrom('a', 'b', 'word', ' ', '\n', '\t', 'é', '😀', '😁'),
  maxLength: 40,
})

function edited(before: string, after: string): string {
  let text = before
  for (const { from, to, insert } of difference(before, after).reverse()) {
    text = text.slice(0, from) + insert + text.slice(to)
    expect(text).not.toMatch(/\p{Surrogate}/u)
  }
  return text
}

test('the edits turn one text into the other, and part no surrogate pair', () => {
  const property = fc.property(texts, texts, (before, after) => edited(before, after) === after)
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('changes at both ends of a long text are two small edits', () => {
  const middle = Array.from({ length: 50_000 }, (_, line) => `line ${line}\n`).join('')
  expect(difference(`one\n${middle}two`, `one!\n${middle}three`)).toEqual([
    { from: 3, to: 3, insert: '!' },
    { from: middle.length + 4, to: middle.length + 7, insert: 'three' },
  ])
})

test.each([
  ['lines that all differ', (line: number) => `call(${line})\n`],
  ['lines that repeat', (line: number) => `call(${line % 2})\n`],
])('indenting 2,000 %s only inserts the indents', (_, lineAt) => {
  const lines = Array.from({ length: 2000 }, (_, line) => lineAt(line))
  const edits = difference(lines.join(''), lines.map((line) => `  ${line}`).join(''))
  expect(edits.map(({ from, to, insert }) => [to - from, insert])).toEqual(lines.map(() => [0, '  ']))
})

test('the edits of a large change also turn one text into the other', () => {
  const word = fc.oneof(
    fc.constantFrom(' ', '\n', '😀', '😁'),
    fc.nat(600).map((each) => `w${each} `),
  )
  const long = fc.array(word, { minLength: 300, maxLength: 500 }).map((words) => words.join(''))
  const property = fc.property(long, long, (before, after) => edited(before, after) === after)
  fc.assert(property, { seed: 1, numRuns: 20 })
})

describe('merge', () => {
  test.each([
    ['different lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n', false],
    ['different words of a line', 'red fox', 'brown fox', 'red hen', 'brown hen', false],
    ['both append', 'a\n', 'a\nb\n', 'a\nc\n', 'a\nb\nc\n', false],
    ['one edit made by both', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n', false],
    ['an insertion that starts like the other', '', 'a', 'apple', 'aapple', false],
    ['typing in a line that was removed', 'a\nb c\nd\n', 'a\nb new c\nd\n', 'a\nd\n', 'a\nnew d\n', true],
    ['letters added to a word that was removed', 'a form b', 'a forum b', 'a b', 'a forum b', true],
    ['one word rewritten twice', 'a cat b', 'a dog b', 'a cow b', 'a dog cow b', true],
  ])('%s', (_, base, ours, theirs, text, clashed) => {
    expect(merge(base, ours, theirs)).toEqual({ text, clashed })
  })

  test('two insertions at one spot are both kept, though one starts like the other', () => {
    expect(merge('a\n', 'a 1\n', 'a 100\n').text).toBe('a 1 100\n')
  })
})
