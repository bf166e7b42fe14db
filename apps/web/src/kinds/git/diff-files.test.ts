import { expect, test } from 'vitest'
import { filesOf } from './diff-files.ts'

test.each([
  ['--git a/a b/c.txt b/a b/c.txt', 'a b/c.txt'],
  ['--git "a/q\\"uote.txt" "b/q\\"uote.txt"', 'q"uote.txt'],
  ['--git "a/é\\t\\\\\\033" "b/é\\t\\\\\\033"', 'é\t\\\x1b'],
  ['--git a/old "b/x b/\\"new"\nrename from old\nrename to "x b/\\"new"', 'x b/"new'],
  ['--cc "both\\"sides"', 'both"sides'],
])('diff %s is named as on disk', (head, name) => {
  expect(filesOf(`diff ${head}\n@@ -1 +1 @@\n`)).toMatchObject([{ name }])
})
