import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { Store } from '../../platform/store/store.ts'
import { Journal } from './journal.ts'

let root = ''
let project = ''
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'journal-'))
  project = join(root, 'project')
  mkdirSync(project)
  writeFileSync(join(project, 'plan.md'), 'old', { mode: 0o640 })
})
afterEach(() => rmSync(root, { recursive: true }))

const store = () => new Store(join(root, 'runner.db'))
const open = (on = store(), onFault = (error) => expect.fail(error)) => new Journal(on, onFault)
const files = () => readdirSync(project, { recursive: true }).sort()
const writes = () => [
  { path: join(project, 'plan.md'), content: 'new' },
  { path: join(project, 'docs/deep/spec.md'), content: 'spec' },
]
const update = Buffer.from([1, 2, 3])

test('a crash before the commit leaves no file and no folder', () => {
  open().stage(writes())
  expect(open().recover()).toEqual([])
  expect(files()).toEqual(['plan.md'])
  expect(readFileSync(join(project, 'plan.md'), 'utf8')).toBe('old')
})

test('a crash just after the commit rolls the files and the update forward', () => {
  const before = store()
  const id = open(before).stage(writes())
  before.db.prepare('UPDATE batch_journal SET yjs_update = ?').run(update)

  expect(open().recover()).toEqual([{ id, update }])
  expect(files()).toEqual(['docs', 'docs/deep', 'docs/deep/spec.md', 'plan.md'])
  expect(readFileSync(join(project, 'plan.md'), 'utf8')).toBe('new')
  expect(statSync(join(project, 'plan.md')).mode & 0o777).toBe(0o640)
})

test('recovery does not overwrite what was typed after the commit', () => {
  const journal = open()
  const id = journal.stage(writes())
  journal.commit(id, update, undefined)
  writeFileSync(join(project, 'plan.md'), 'typed since')

  expect(open().recover()).toEqual([{ id, update }])
  expect(readFileSync(join(project, 'plan.md'), 'utf8')).toBe('typed since')
  journal.close(id)
  expect(open().recover()).toEqual([])
})

test('a write that fails takes the earlier ones back', () => {
  const blocked = { path: join(project, 'plan.md/inside.md'), content: '' }
  expect(() => open().stage([...writes(), blocked])).toThrow()
  expect(files()).toEqual(['plan.md'])
})

test('a file that cannot take its place after the commit stops neither the others nor the next start', () => {
  const faults = []
  const journal = open(store(), (error) => faults.push(error.code))
  const id = journal.stage([{ path: join(project, 'taken.md'), content: '' }, ...writes()])
  mkdirSync(join(project, 'taken.md'))
  journal.commit(id, update, undefined)
  expect(readFileSync(join(project, 'plan.md'), 'utf8')).toBe('new')
  expect(journal.recover()).toEqual([{ id, update }])
  expect(faults).toEqual(['EISDIR', 'EISDIR'])
})
