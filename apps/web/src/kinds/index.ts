import { type Kind, kindNames } from '@wireroom/graph'
import type { KindView } from './kind-view.ts'
import { noteView } from './note/view.ts'
import { terminalView } from './terminal/index.ts'

/** One line for each kind. */
const views: { [K in Kind]?: KindView<K> } = {
  note: noteView,
  terminal: terminalView,
}

export function viewOf(kind: Kind): KindView | undefined {
  return views[kind] as KindView | undefined
}

/** The kinds that can be added. */
export const offeredKinds = kindNames.flatMap((kind) => {
  const view = viewOf(kind)
  return view ? [{ kind, view }] : []
})
