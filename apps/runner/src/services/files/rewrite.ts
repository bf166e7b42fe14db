import { roomText } from '@wireroom/protocol'
import type * as Y from 'yjs'
import { difference } from './difference.ts'

/** Turns a document's text from `before` into `after`. Only what differs is touched, so cursors stay put. */
export function rewrite(doc: Y.Doc, before: string, after: string, origin?: unknown): void {
  let at = 0
  const delta = difference(before, after).flatMap(({ from, to, insert }) => {
    const retain = from - at
    at = to
    // The new words go in first, so that typing at the end of the old ones comes to stand after them.
    // A slice of a string keeps all of that string in memory, so each change would keep a whole file.
    return [{ retain }, { insert: structuredClone(insert) }, { delete: to - from }]
  })
  doc.transact(() => doc.getText(roomText).applyDelta(delta), origin)
}
