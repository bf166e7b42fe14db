import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { difference, merge } from './difference.ts'

const texts = fc.string({
  unit: fc.constantFrom('a', 'b', 'word', ' ', '\n', '\t', 'é', '😀', '😁'),
  maxLength: 40,
})

test('the edits turn one text into the other, and part no surrogate pair', () => {
  const property = fc.property(texts, texts, (before, after) => {
    let text = before
    for (const { from, to, insert } of difference(before, after).reverse()) {
      text = text.slice(0, from) + insert + text.slice(to)
      expect(text).not.toMatch(/\p{Surrogate}/u)
    }
    expect(text).toBe(after)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('changes at both ends of a long text are two small edits', () => {
  const middle = Array.from({ length: 50_000 }, (_, line) => `line ${line}\n`).join('')
  expect(difference(`one\n${middle}two`, `one!\n${middle}three`)).toEqual([
    { from: 3, to: 3, insert: '!' },
    { from: middle.length + 4, to: middle.length + 7, insert: 'three' },
  ])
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

  test('typing that was partly saved before a page came back counts once', () => {
    expect(merge('a\nz\n', 'a hello\nz\n', 'a hel\nz!\n', { resumed: true }).text).toBe('a hello\nz!\n')
  })
})
