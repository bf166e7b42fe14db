import { expect, test } from 'vitest'
import { CannotStart, Store } from './store.ts'

const first = 'CREATE TABLE things (name TEXT)'
const second = 'ALTER TABLE things ADD COLUMN size INTEGER DEFAULT 7'

test('a migration runs only the steps that are new, and keeps the rows', () => {
  const store = new Store(':memory:')
  store.migrate('things', [first])
  store.db.exec("INSERT INTO things VALUES ('kept')")
  store.migrate('things', [first, second])
  store.migrate('things', [first, second])
  expect(store.db.prepare('SELECT * FROM things').all()).toEqual([{ name: 'kept', size: 7 }])
})

test('tables from a newer version are refused', () => {
  const store = new Store(':memory:')
  store.migrate('things', [first, second])
  expect(() => store.migrate('things', [first])).toThrow(CannotStart)
})
