import { expect, test } from 'vitest'
import { readDiff } from '../../ui/text/diff-lines.ts'
import { placeOf, readBegun, writeBegun } from './begun-comments.ts'

const comment = { id: 'a', text: 'Why?', anchor: { side: 'new', line: 3, quote: 'retry()' } } as const

test('a begun comment follows its line, and has no place once that has changed', () => {
  const moved = readDiff('@@ -1,1 +1,5 @@\n-retry()\n+retry()\n+one\n+two\n+retry()\n+three')
  expect(placeOf(comment, moved)).toEqual({ side: 'new', line: 4 })
  expect(placeOf(comment, readDiff('@@ -3,1 +3,1 @@\n-retry()\n+retry(2)'))).toBeUndefined()
})

test('what was kept is read again, and so is a draft in plain text', () => {
  expect(readBegun(writeBegun([comment]))).toEqual([comment])
  expect(readBegun(writeBegun([]))).toEqual([])
  expect(readBegun('Why?')).toMatchObject([{ text: 'Why?' }])
})
