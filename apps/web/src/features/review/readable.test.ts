import { expect, test } from 'vitest'
import { readable } from './readable.ts'

test('line ends show only where they differ, and hidden characters always do', () => {
  expect(readable('@@ -1 +1 @@\n-a\r\n+b\r\n')).toBe('@@ -1 +1 @@\n-a\r\n+b\r\n')
  expect(readable('@@ -1 +1 @@\n-a\r\n+a\n')).toBe('@@ -1 +1 @@\n-a␍\n+a\n')
  expect(readable('@@ -0,0 +1 @@\n+a\u202eb\n')).toContain('+a<U+202E>b')
})
