// Which of several texts another was most likely made from.
import { simpleDiffString } from 'lib0/diff'
import { wordsOf } from './difference.ts'

/** Characters kept on each side of the stretch in which the texts differ, so that its words have neighbours. */
const margin = 100

/** The index of the candidate that is most like `text`. Of equally good ones, the last. */
export function nearest(candidates: string[], text: string): number {
  const same = candidates.lastIndexOf(text)
  if (same >= 0 || candidates.length === 1) return Math.max(same, 0)

  const changes = candidates.map((each) => simpleDiffString(text, each))
  const start = Math.min(...changes.map(({ index }) => index))
  const rest = Math.min(...changes.map(({ index, remove }) => text.length - index - remove))
  const middleOf = (each: string) => each.slice(Math.max(start - margin, 0), each.length - rest + margin)

  const wanted = pairsOf(middleOf(text))
  const distances = candidates.map((each) => distance(pairsOf(middleOf(each)), wanted))
  return distances.lastIndexOf(Math.min(...distances))
}

/** How often each word, and each pair of neighbouring words, occurs. */
function pairsOf(text: string): Map<string, number> {
  const counts = new Map<string, number>()
  let previous = ''
  for (const word of wordsOf(text)) {
    for (const key of [word, previous + word]) counts.set(key, (counts.get(key) ?? 0) + 1)
    previous = word
  }
  return counts
}

/** The number of characters in the words and pairs that only one side has. */
function distance(one: Map<string, number>, other: Map<string, number>): number {
  let sum = 0
  for (const [key, count] of one) sum += key.length * Math.abs(count - (other.get(key) ?? 0))
  for (const [key, count] of other) if (!one.has(key)) sum += key.length * count
  return sum
}
