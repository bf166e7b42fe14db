// The difference between two texts, and the merge of two differences.
import { diffArrays } from 'diff'
import { simpleDiffString } from 'lib0/diff'

/** Replaces the characters from `from` up to `to`. A list of them is in order, and counts in the old text. */
export interface Edit {
  from: number
  to: number
  insert: string
  /** For an edit in the middle of a word, the word that it makes. */
  word?: string
}

/** A diff costs the square of its length. Past these, the changed stretch becomes one edit. */
const mostChangedLines = 1500
const mostChangedWords = 200
const longestWordDiff = 20_000

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? []
const wordsOf = (text: string) => text.match(/\n|(?:[\p{L}\p{M}\p{N}_]+|[^\n])[ \t]*/gu) ?? []

/** Compares lines, then the words of changed lines. No edit parts a surrogate pair. */
export function difference(before: string, after: string): Edit[] {
  if (before === after) return []
  const whole = { from: 0, to: before.length, insert: after }
  return refine(before, changedLines(before, whole), linesOf, mostChangedLines).flatMap((lines) => {
    if (lines.from === lines.to || lines.insert === '') return lines
    if (lines.to - lines.from + lines.insert.length > longestWordDiff) return narrow(before, lines)
    return refine(before, lines, wordsOf, mostChangedWords).map((words) => {
      // A replaced word stays whole, so that two rewrites of it are never spliced into a third.
      const letters = narrow(before, words)
      if (letters.from < letters.to && letters.insert !== '') return words
      const isInside = letters.from > words.from && before.slice(letters.to, words.to).trim() !== ''
      return isInside ? { ...letters, word: words.insert } : letters
    })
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

function refine(text: string, edit: Edit, split: (text: string) => string[], maxEditLength: number): Edit[] {
  const parts = diffArrays(split(text.slice(edit.from, edit.to)), split(edit.insert), { maxEditLength })
  if (!parts) return [edit]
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

/**
 * Keeps all that either side inserted, and drops all that either removed. An edit that both made counts once.
 * With `resumed`, so does the start of an insertion: one side had heard only part of the other's typing.
 */
export function merge(base: string, ours: string, theirs: string, { resumed = false } = {}): Merged {
  if (ours === base || ours === theirs) return { text: theirs, clashed: false }
  if (theirs === base) return { text: ours, clashed: false }
  const edits = [...difference(base, ours), ...difference(base, theirs)].sort(
    (a, b) => a.from - b.from || a.to - b.to || (resumed ? a.insert.length - b.insert.length : 0),
  )
  const repeats = (first: Edit, next: Edit | undefined) =>
    next?.from === first.from &&
    next.to === first.to &&
    (resumed ? next.insert.startsWith(first.insert) : next.insert === first.insert)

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
