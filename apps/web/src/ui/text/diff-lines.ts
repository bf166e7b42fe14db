export interface DiffLine {
  type: 'header' | 'hunk' | 'added' | 'removed' | 'context'
  /** As written, with its sign. */
  text: string
  before?: number
  after?: number
}

/** Keeps every line, even of a diff that is cut short or malformed: a person may be approving it. */
export function readDiff(diff: string): DiffLine[] {
  let [before, after, oldLeft, newLeft] = [0, 0, 0, 0]
  return diff
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((text): DiffLine => {
      const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(text)
      if (hunk) {
        ;[before = 0, oldLeft = 0, after = 0, newLeft = 0] = hunk.slice(1).map((count) => Number(count ?? 1))
        return { type: 'hunk', text }
      }
      // Inside a hunk, "--- x" is a removed SQL comment and not a file's name.
      if (text.startsWith('-') && oldLeft-- > 0) return { type: 'removed', text, before: before++ }
      if (text.startsWith('+') && newLeft-- > 0) return { type: 'added', text, after: after++ }
      if (/^( |$)/.test(text) && oldLeft-- > 0 && newLeft-- > 0) {
        return { type: 'context', text, before: before++, after: after++ }
      }
      if (/^-(?!-- )/.test(text)) return { type: 'removed', text }
      return { type: /^\+(?!\+\+ )/.test(text) ? 'added' : 'header', text }
    })
}
