// Which of several texts another was most likely made from.
import { simpleDiffString } from 'lib0/diff'
import { wordsOf } from './difference.ts'

/** Characters kept on each side of the stretch in which two texts differ, so that its words have neighbours. */
const margin = 100

/** For each word, and each pair of neighbouring words, how many more of it one text has than another. */
type Surplus = Map<string, number>

/**
 * The index of the candidate that is most like `text`: the one with the fewest characters in words and pairs that
 * only one of the two has. Of equally good ones, the last.
 */
export function nearest(candidates: string[], text: string): number {
  const same = candidates.lastIndexOf(text)
  if (same >= 0 || candidates.length === 1) return Math.max(same, 0)
  const last = candidates.at(-1) ?? ''
  const wasAppendedTo = text.startsWith(last) && candidates.every((each) => each.length <= last.length)
  if (wasAppendedTo) return candidates.length - 1

  // The candidates differ little from each other, so each is measured by how far it is from the last.
  const ofLast = surplusOf(last, text)
  const distances = candidates.map((candidate) => {
    let distance = 0
    for (const [key, count] of surplusOf(candidate, last)) {
      const known = ofLast.get(key) ?? 0
      distance += key.length * (Math.abs(known + count) - Math.abs(known))
    }
    return distance
  })
  return distances.lastIndexOf(Math.min(...distances))
}

function surplusOf(one: string, other: string): Surplus {
  const { index, remove } = simpleDiffString(one, other)
  const rest = one.length - index - remove
  const surplus: Surplus = new Map()
  function count(text: string, sign: number): void {
    let previous = ''
    for (const word of wordsOf(text.slice(Math.max(index - margin, 0), text.length - rest + margin))) {
      for (const key of [word, previous + word]) surplus.set(key, (surplus.get(key) ?? 0) + sign)
      previous = word
    }
  }
  count(one, 1)
  count(other, -1)
  return surplus
}
