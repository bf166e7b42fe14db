/** A Node's text, made ready once for the searches that each key starts. */
export interface Contents {
  text: string
  folded: string
}

/** Drops case and accents. */
export const fold = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

export const contentsOf = (text: string): Contents => ({ text, folded: fold(text) })

const wordsShown = { before: 2, inAll: 20 }

/** The line that holds most of the folded `words`, from just before the first of them. */
export function excerptOf({ text, folded }: Contents, words: string[]): string {
  const held = folded.split('\n').map((line) => words.filter((word) => line.includes(word)).length)
  const line = text.split('\n')[held.indexOf(held.reduce((a, b) => Math.max(a, b)))] ?? ''
  const parts = line.trim().split(/\s+/)
  const first = parts.findIndex((part) => words.some((word) => fold(part).includes(word)))
  const start = Math.max(0, first - wordsShown.before)
  return (start > 0 ? '…' : '') + parts.slice(start, start + wordsShown.inAll).join(' ')
}
