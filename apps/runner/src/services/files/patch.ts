import { clip } from '@wireroom/rules'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'

const longestDiff = 100_000
export const mostChangedLines = 1500

/** A unified diff for people to read. Undefined if more than `mostChangedLines` differ. */
export function patchOf(path: string, before: string, after: string): string | undefined {
  const options = { context: 3, maxEditLength: mostChangedLines, headerOptions: FILE_HEADERS_ONLY }
  const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, options)
  return diff && clip(diff, longestDiff)
}
