// What the adapters share when they read a screen.
import type { Screen, ScreenState } from './provider.ts'

/** Which dialog is open, given that the input is not. Every CLI names the keys that leave one; Gemini's spinner does too, with a time after it. */
export function dialogOn({ lines }: Screen, permission: RegExp): ScreenState['dialog'] {
  const text = lines.join('\n')
  if (permission.test(text)) return 'permission'
  return /\b(enter|esc)\b (to )?(confirm|continue|select|cancel(?!, \d)|back|close|dismiss)|[❯›●>] 1\. /i.test(
    text,
  )
    ? 'other'
    : undefined
}

/** The paragraph that starts with `error`, if one follows the last prompt in the transcript above the input. */
export function errorAfterPrompt(
  { lines, cursor }: Screen,
  prompt: RegExp,
  error: RegExp,
): string | undefined {
  const above = lines.slice(0, cursor.y)
  const start = above.findLastIndex((line) => error.test(line))
  if (start <= above.findLastIndex((line) => prompt.test(line))) return undefined
  const end = above.indexOf('', start)
  const paragraph = above.slice(start, end < 0 ? undefined : end)
  return paragraph.join(' ').replace(error, '').replace(/\s+/g, ' ').trim()
}
