import { execFileSync } from 'node:child_process'
import { linkSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import type { FileChange } from '../../services/providers/provider.ts'
import { previewOf } from './edit-preview.ts'

const top = realpathSync(mkdtempSync(join(tmpdir(), 'preview-')))
afterAll(() => rmSync(top, { recursive: true }))
const root = join(top, 'project')
const lines = Array.from({ length: 30 }, (_, index) => `line ${index + 1}.`)
for (const [name, text] of Object.entries({
  'short.txt': 'one\ntwo\nthree\nfour\n',
  'long.txt': lines.join('\n'),
  'windows.txt': lines.join('\r\n'),
  '.env': 'A=1\n',
  '.git/config': '[core]\n',
  'data/runner.log': 'log\n',
  'deploy.txt': '-----BEGIN PRIVATE KEY-----\n',
  '../outside.txt': 'outside\n',
  '../other.txt': 'other\n',
})) {
  mkdirSync(dirname(join(root, name)), { recursive: true })
  writeFileSync(join(root, name), text)
}
symlinkSync(top, join(root, 'up'))
symlinkSync('.env', join(root, 'settings.txt'))
linkSync(join(top, 'other.txt'), join(root, 'hard.txt'))
execFileSync('mkfifo', [join(root, 'pipe')])

const preview = (change: FileChange) =>
  previewOf(change, { cwd: root, root, dataFolders: [join(root, 'data')] })?.text

test('an overwrite is a diff against the file, and a new file is all added', () => {
  expect(preview({ path: join(root, 'short.txt'), text: 'one\n2\nthree\nfour\n' })).toBe(
    '@@ -1,4 +1,4 @@\n one\n-two\n+2\n three\n four\n',
  )
  expect(preview({ path: 'new/file.txt', text: 'new\n' })).toBe('@@ -0,0 +1,1 @@\n+new\n')
})

test.each(['long.txt', 'windows.txt'])('an edit of %s has its real line numbers', (path) => {
  const diff = preview({ path, old: 'line 20.\nline 21.', text: '$&\nline 21.' })
  expect(diff).toMatch(/^@@ -16,9 \+16,9 @@\n line 16\./)
  expect(diff).toContain('\n-line 20.\n+$&\n')
})

test('an edit shows every match that it replaces, and nothing if it does not fit', () => {
  const change = { path: 'long.txt', old: '5.', text: 'five' }
  expect(preview({ ...change, everyMatch: true })?.match(/^\+line/gm)).toHaveLength(3)
  expect(preview(change)).toBeUndefined()
  expect(preview({ ...change, old: 'absent' })).toBeUndefined()
})

test.each([
  '../outside.txt',
  'up/outside.txt',
  'hard.txt',
  '.env',
  'settings.txt',
  'deploy.txt',
  '.git/config',
  'data/runner.log',
  'pipe',
])('%s is not shown', (path) => expect(preview({ path, text: 'new\n' })).toBeUndefined())
