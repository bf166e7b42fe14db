import { type NodeId, randomId } from '@wireroom/graph'
import { useRef, useState } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import type { DiffLine } from '../../ui/text/diff-lines.ts'
import { anchorOf, type BegunComment, placeOf, readBegun, type Spot, writeBegun } from './begun-comments.ts'

export type PlacedComment = BegunComment & { place: Spot | undefined }

export interface BegunComments {
  comments: PlacedComment[]
  /** The one that was opened last, which takes the focus. */
  current: string | undefined
  begin(line: DiffLine): void
  type(id: string, text: string): void
  discard(id: string): void
}

/** Each comment stays on the line where it was begun, until it is added or cancelled. */
export function useBegunComments(node: NodeId, path: string, lines: DiffLine[]): BegunComments {
  const { text: kept = '', keep } = useKeptDraft(`review.${node}.${path}`)
  const [current, setCurrent] = useState<string>()
  const begun = readBegun(kept)
  const comments = begun.map((comment) => ({ ...comment, place: placeOf(comment, lines) }))
  // Adding one takes a while, and the person may type in another meanwhile.
  const latest = useRef(begun)
  latest.current = begun
  const store = (all: BegunComment[]) => keep(writeBegun(all))

  function begin(line: DiffLine): void {
    const anchor = anchorOf(line)
    const here = comments.find(({ place }) => place?.side === anchor?.side && place?.line === anchor?.line)
    // One whose line has gone is waiting for this choice.
    const taken = here ?? comments.find(({ place, text }) => !place && text)
    const others = begun.filter(({ id, text }) => id !== taken?.id && text)
    // A new id mounts its form anew, which gives it the focus.
    const id = randomId()
    store([...others, { id, text: taken?.text ?? '', anchor }])
    setCurrent(id)
  }

  return {
    comments,
    current,
    begin,
    type: (id, text) => store(begun.map((each) => (each.id === id ? { ...each, text } : each))),
    discard: (id) => store(latest.current.filter((each) => each.id !== id)),
  }
}
