import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { Store } from '../../platform/store/store.ts'
import { Comments } from './comments.ts'

function firstFormat() {
  const store = new Store(':memory:')
  store.db.exec(readFileSync(new URL('fixtures/version-1.sql', import.meta.url), 'utf8'))
  return store
}

test('comments in the first format open whole', () => {
  const comments = new Comments(firstFormat())
  expect(comments.of('builder').map(({ text }) => text)).toEqual(['Keep this.', 'Why?'])
  comments.forgetSent('builder')
  expect(comments.of('builder')).toMatchObject([
    { author: { name: 'Owner' }, path: 'plan.md', side: 'new', line: 1, quote: 'second', text: 'Why?' },
  ])
})

test('comments in a newer format are refused', () => {
  const store = firstFormat()
  store.db.exec("UPDATE schemas SET version = 99 WHERE feature = 'review'")
  expect(() => new Comments(store)).toThrow('newer Wireroom')
})
