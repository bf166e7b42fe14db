// The difference between two texts, and the merge of two differences.
import { diffArrays } from 'diff'
import { simpleDiffString } from 'lib0/diff'
import { type Anchor, anchorsOf } from './anchors.ts'

/** Replaces the characters from `from` up to `to`. A list of them is in order, and counts in the old text. */
export interface Edit {
  from: number
  to: number
  insert: string
  /** For an edit in the middle of a word, the word that it makes. */
  word?: string
}

/** A diff costs the square of its length. Past these, the changed stretch is first cut into pieces. */
const mostChangedLines = 1500
const mostChangedWords = 200
const longestWordDiff = 20_000
/** A piece can be cut again, this many times in all. Then it becomes one edit, as does a stretch longer than this. */
const mostCuts = 3
const longestCut = 2_000_000

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? []
/** Each with the spaces after it. A line end is a word of its own. */
export const wordsOf = (text: string): string[] =>
  text.match(/\n|(?:[\p{L}\p{M}\p{N}_]+|[^\n])[ \t]*/gu) ?? []

/** Compares lines, then the words of changed lines. No edit parts a surrogate pair. */
export function difference(before: string, after: string): Edit[] {
  if (before === after) return []
  const whole = changedLines(before, { from: 0, to: before.length, insert: after })
  const blocks = refine(before, whole, linesOf, mostChangedLines) ?? [whole]
  return blocks.flatMap((block) => changedWords(before, block, mostCuts))
}

function changedWords(text: string, block: Edit, cutsLeft: number): Edit[] {
  if (text.slice(block.from, block.to) === block.insert) return []
  if (block.from === block.to || block.insert === '') return [block]
  const length = block.to - block.from + block.insert.length
  const words = length > longestWordDiff ? undefined : refine(text, block, wordsOf, mostChangedWords)
  if (words) return words.map((each) => changedLetters(text, each))
  const pieces = cutsLeft > 0 && length <= longestCut ? cut(text, block) : []
  if (pieces.length < 2) return [narrow(text, block)]
  return pieces.flatMap((piece) => changedWords(text, piece, cutsLeft - 1))
}

/** A replaced word stays whole, so that two rewrites of it are never spliced into a third. */
function changedLetters(text: string, words: Edit): Edit {
  const letters = narrow(text, words)
  if (letters.from < letters.to && letters.insert !== '') return words
  const isInside = letters.from > words.from && text.slice(letters.to, words.to).trim() !== ''
  return isInside ? { ...letters, word: words.insert } : letters
}

function cut(text: string, { from, to, insert }: Edit): Edit[] {
  const ends: Anchor[] = [...anchorsOf(text.slice(from, to), insert), [to - from, insert.length]]
  return ends.map(([before, after], index) => {
    const [startBefore, startAfter] = ends[index - 1] ?? [0, 0]
    return { from: from + startBefore, to: from + before, insert: insert.slice(startAfter, after) }
  })
}

function narrow(text: string, { from, to, insert }: Edit): Edit {
  const inner = simpleDiffString(text.slice(from, to), insert)
  return { from: from + inner.index, to: from + inner.index + inner.remove, insert: inner.insert }
}

/** Leaves out the equal lines at both ends, so that a small change to a long text splits little of it. */
function changedLines(text: string, whole: Edit): Edit {
  const inner = narrow(text, whole)
  const from = inner.from === 0 ? 0 : text.lastIndexOf('\n', inner.from - 1) + 1
  const to = text.indexOf('\n', inner.to) + 1 || text.length
  return { from, to, insert: whole.insert.slice(from, whole.insert.length - (text.length - to)) }
}

/** Undefined if too much differs. */
function refine(
  text: string,
  edit: Edit,
  split: (text: string) => string[],
  maxEditLength: number,
): Edit[] | undefined {
  const parts = diffArrays(split(text.slice(edit.from, edit.to)), split(edit.insert), { maxEditLength })
  if (!parts) return undefined
  const edits: Edit[] = []
  let at = edit.from
  for (const { value, added, removed } of parts) {
    const piece = value.join('')
    const to = added ? at : at + piece.length
    if (added || removed) {
      const last = edits.at(-1)?.to === at ? edits.pop() : undefined
      edits.push({ from: last?.from ?? at, to, insert: (last?.insert ?? '') + (added ? piece : '') })
    }
    at = to
  }
  return edits
}

export interface Merged {
  text: string
  /** Both sides changed the same words. What each wrote is there, but it may not read well. */
  clashed: boolean
}

/** Keeps all that either side inserted, and drops all that either removed. An edit that both made counts once. */
export function merge(base: string, ours: string, theirs: string): Merged {
  if (ours === base || ours === theirs) return { text: theirs, clashed: false }
  if (theirs === base) return { text: ours, clashed: false }
  const edits = [...difference(base, ours), ...difference(base, theirs)].sort(
    (a, b) => a.from - b.from || a.to - b.to,
  )
  const repeats = (first: Edit, next: Edit | undefined) =>
    next?.from === first.from && next.to === first.to && next.insert === first.insert

  let text = ''
  let at = 0
  let clashed = false
  for (const [index, edit] of edits.entries()) {
    if (repeats(edit, edits[index + 1])) continue
    clashed ||= edit.from < at
    // A few letters mean nothing once the other side has removed the word around them.
    text += edit.from < at ? (edit.word ?? edit.insert) : base.slice(at, edit.from) + edit.insert
    at = Math.max(at, edit.to)
  }
  return { text: text + base.slice(at), clashed }
}
