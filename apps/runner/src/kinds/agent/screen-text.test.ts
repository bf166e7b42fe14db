import { expect, test } from 'vitest'
import { wordsOn } from './screen-text.ts'

test('a dialog keeps its words and paragraphs, and loses its box', () => {
  const screen = `
 ▐▛███▜▌   Agent 1.0

╭────────────────────────────╮
│ Trust this folder?         │
│                            │
│ ❯ 1. Yes           (y)     │
│   2. No | never            │
╰────────────────────────────╯
`
  expect(wordsOn(screen)).toBe('Agent 1.0\n\nTrust this folder?\n\n❯ 1. Yes  (y)\n2. No | never')
})
