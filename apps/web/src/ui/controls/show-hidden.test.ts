import { expect, test } from 'vitest'
import { showHidden } from './show-hidden.ts'

test('control and direction characters are spelled out, and ordinary text is left alone', () => {
  expect(showHidden('echo one\rtwo \u202eeerht \u001b[2K')).toBe(
    'echo one<U+000D>two <U+202E>eerht <U+001B>[2K',
  )
  expect(showHidden('café\t日本語\r\nשלום\n')).toBe('café\t日本語\r\nשלום\n')
})
