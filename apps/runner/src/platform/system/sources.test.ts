import { linkSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { sourcesIn } from './sources.ts'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'sources-')))
const project = join(root, 'project')
mkdirSync(join(project, 'docs'), { recursive: true })
writeFileSync(join(project, 'docs/plan.md'), '')
symlinkSync('docs/plan.md', join(project, 'soft.md'))
linkSync(join(project, 'docs/plan.md'), join(project, 'hard.md'))
symlinkSync('../not-yet.md', join(project, 'dangling.md'))
symlinkSync('..', join(project, 'up'))
symlinkSync('loop', join(project, 'loop'))
symlinkSync('project', join(root, 'alias'))
const { resolve } = sourcesIn(() => project)
afterAll(() => rmSync(root, { recursive: true }))

test.each([
  './docs/../docs/plan.md',
  'soft.md',
  'hard.md',
  join(project, 'docs/plan.md'),
  'up/project/soft.md',
])('%s is the same source as the plan', (path) =>
  expect(resolve(path).identity).toBe(resolve('docs/plan.md').identity),
)

test.each([
  ['dangling.md', { path: 'dangling.md', real: '../not-yet.md', exists: false }],
  ['up/new/file.md', { path: 'up/new/file.md', real: '../new/file.md', exists: false }],
  ['loop', { path: 'loop', exists: false }],
  [join(root, 'alias/docs/plan.md'), { path: 'docs/plan.md', exists: true }],
])('%s resolves', (path, source) => expect(resolve(path)).toMatchObject(source))
