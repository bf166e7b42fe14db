import { expect, test } from 'vitest'
import { opencode } from './opencode.ts'

/** What OpenCode's input counts as, with these rows in it and the cursor at the start of the last. */
function inputWith(...rows: string[]) {
  const box = ['', ...rows, '', 'Build · Claude Sonnet 4.5'].map((row) => `  ┃  ${row}`.trimEnd())
  const lines = ['', ...box, `  ╹${'▀'.repeat(60)}`]
  return opencode.look({ title: '', lines, cursor: { x: 5, y: rows.length + 1, solid: '', shown: true } })
    .input
}

test('a draft is a draft, however many line breaks follow it', () => {
  expect(inputWith('')).toBe('empty')
  expect(inputWith('half a thought', '')).toBe('draft')
  expect(inputWith('half a thought', '', '')).toBe('draft')
  expect(inputWith('half a thought', '', '', '')).toBe('draft')
})
