import { expect, test, vi } from 'vitest'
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

test('what has happened is written once the disk takes it, in order, and the outage is told once', async () => {
  const store = new Store(':memory:')
  store.migrate('things', [first])
  store.onFault = vi.fn()
  store.db.pragma('query_only = on')
  for (const name of ['one', 'two'])
    store.eventually(() => store.db.prepare('INSERT INTO things VALUES (?)').run(name))
  store.db.pragma('query_only = off')
  await expect.poll(() => store.db.prepare('SELECT name FROM things').pluck().all()).toEqual(['one', 'two'])
  expect(store.onFault).toHaveBeenCalledOnce()
})
