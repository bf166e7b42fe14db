// Cuts a change that is too large to compare into small ones, at places that both texts have in common.

/** One place, as its offset in each of the two texts. */
export type Anchor = [before: number, after: number]

/** In order. There are none if the texts have nothing in common. */
export function anchorsOf(before: string, after: string): Anchor[] {
  const byWords = longestRun(sharedWords(before, after))
  return byWords.length > 0 ? byWords : pairedLines(before, after)
}

/** The starts of the words that occur exactly once in each text. Indenting and rewrapping leave those alone. */
function sharedWords(before: string, after: string): Anchor[] {
  const inAfter = uniqueWords(after)
  return [...uniqueWords(before)].flatMap(([word, at]): Anchor[] => {
    const other = inAfter.get(word)
    // A word at the very start would cut nothing off.
    return !at || other === undefined ? [] : [[at, other]]
  })
}

/** Each word's offset, or undefined if it occurs again. */
function uniqueWords(text: string): Map<string, number | undefined> {
  const words = new Map<string, number | undefined>()
  for (const { 0: word, index } of text.matchAll(/[\p{L}\p{M}\p{N}_]+/gu)) {
    words.set(word, words.has(word) ? undefined : index)
  }
  return words
}

/** The most anchors that are in the same order in both texts, by patience sorting. */
function longestRun(anchors: Anchor[]): Anchor[] {
  interface Link {
    anchor: Anchor
    previous: Link | undefined
  }
  /** For each length, the run of that length which ends earliest. */
  const runs: Link[] = []
  for (const anchor of anchors) {
    let [low, high] = [0, runs.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((runs[middle] as Link).anchor[1] < anchor[1]) low = middle + 1
      else high = middle
    }
    runs[low] = { anchor, previous: runs[low - 1] }
  }
  const run: Anchor[] = []
  for (let link = runs.at(-1); link; link = link.previous) run.push(link.anchor)
  return run.reverse()
}

/** Texts that repeat themselves are taken to match line by line, if they have as many lines. */
function pairedLines(before: string, after: string): Anchor[] {
  const startsOf = (text: string) => [...text.matchAll(/\n(?=.)/gs)].map(({ index }) => index + 1)
  const [old, current] = [startsOf(before), startsOf(after)]
  return old.length === current.length ? old.map((at, line) => [at, current[line] as number]) : []
}
