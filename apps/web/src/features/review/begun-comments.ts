// Comments that a person has begun on a file, and not added yet.
import { z } from 'zod'
import type { DiffLine } from '../../ui/text/diff-lines.ts'

const spot = z.object({ side: z.enum(['old', 'new']), line: z.number() })
const begunComment = z.object({
  id: z.string(),
  text: z.string(),
  /** Where it was begun, and what that line said. */
  anchor: spot.extend({ quote: z.string() }).optional(),
})
const stored = z.object({ version: z.literal(1), comments: z.array(begunComment) })

export type Spot = z.infer<typeof spot>
export type BegunComment = z.infer<typeof begunComment>

export function spotOf({ before, after }: DiffLine): Spot | undefined {
  if (after !== undefined) return { side: 'new', line: after }
  return before === undefined ? undefined : { side: 'old', line: before }
}

export function anchorOf(line: DiffLine): BegunComment['anchor'] {
  const spot = spotOf(line)
  return spot && { ...spot, quote: line.text.slice(1) }
}

/** A number means another line in another version, so a comment keeps to the nearest line that says the same. */
export function placeOf({ anchor }: BegunComment, lines: DiffLine[]): Spot | undefined {
  if (!anchor) return undefined
  const distance = ({ line }: Spot) => Math.abs(line - anchor.line)
  return lines
    .flatMap((line) => (line.text.slice(1) === anchor.quote && spotOf(line)) || [])
    .filter(({ side }) => side === anchor.side)
    .sort((a, b) => distance(a) - distance(b))[0]
}

export function writeBegun(comments: BegunComment[]): string {
  return comments.length > 0 ? JSON.stringify({ version: 1, comments }) : ''
}

/** Before version 1, a file had one draft, which was plain text and knew no line. */
export function readBegun(kept: string): BegunComment[] {
  try {
    return stored.parse(JSON.parse(kept)).comments
  } catch {
    return kept ? [{ id: 'plain', text: kept }] : []
  }
}
