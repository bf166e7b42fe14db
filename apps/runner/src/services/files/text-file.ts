// Editors and agents see text with LF line ends and no BOM. The file keeps the ones that it has.
import { difference } from './difference.ts'

export interface TextFile {
  text: string
  bom: boolean
  /** The line end that a new line gets: the file's most common one. */
  usualEnd: string
  /** Each line's own end, if they are not all the same. */
  ends?: string[]
}

const bom = '\uFEFF'

const withLf = (text: string) => text.replace(/\r\n?/g, '\n')

/** Text that someone hands over, as an editor would hold it. */
export const asEdited = (text: string): string => withLf(text.startsWith(bom) ? text.slice(1) : text)

/** `bytes` must be UTF-8. */
export function decodeText(bytes: Buffer): TextFile {
  const raw = bytes.toString()
  const file = { text: asEdited(raw), bom: raw.startsWith(bom), usualEnd: '\n' }
  if (!raw.includes('\r')) return file
  const ends: string[] = raw.match(/\r\n?|\n/g) ?? []
  const counts = ['\n', '\r\n', '\r'].map((end) => ({
    end,
    count: ends.filter((each) => each === end).length,
  }))
  const usual = counts.reduce((most, each) => (each.count > most.count ? each : most))
  return { ...file, usualEnd: usual.end, ends: usual.count < ends.length ? ends : undefined }
}

/** The file's bytes once it holds `text`. Every line end that the change leaves in place stays as it was. */
export function encodeText(file: TextFile, text: string): Buffer {
  const raw = file.ends ? withEnds(text, endsAfter(file, file.ends, text)) : withEnd(text, file.usualEnd)
  return Buffer.from(file.bom ? bom + raw : raw)
}

const withEnd = (text: string, end: string) => (end === '\n' ? text : text.replaceAll('\n', end))

const breaksIn = (text: string) => text.split('\n').length - 1

function endsAfter({ text: before, usualEnd }: TextFile, ends: string[], after: string): string[] {
  const runs: string[][] = []
  let at = 0
  let line = 0
  for (const { from, to, insert } of difference(before, after)) {
    const kept = breaksIn(before.slice(at, from))
    const removed = breaksIn(before.slice(from, to))
    const replaced = ends.slice(line + kept, line + kept + removed)
    runs.push(
      ends.slice(line, line + kept),
      Array.from({ length: breaksIn(insert) }, (_, index) => replaced[index] ?? usualEnd),
    )
    at = to
    line += kept + removed
  }
  return [...runs, ends.slice(line)].flat()
}

function withEnds(text: string, ends: string[]): string {
  let line = 0
  let previous = ''
  return text.replace(/\n/g, (_, at: number) => {
    const end = ends[line++] ?? '\n'
    // A lone CR and the LF of an empty line after it would read back as one line end.
    previous = previous === '\r' && end === '\n' && text[at - 1] === '\n' ? '\r\n' : end
    return previous
  })
}
