import { StickyNote } from 'lucide-react'
import { createElement, lazy } from 'react'
import type { KindView } from '../kind-view.ts'
import type NoteBody from './note-body.tsx'

let loadedBody: typeof NoteBody | undefined

/** Called once the Canvas is drawn too, because a note is what people add and write while offline. */
export async function loadNoteBody(): Promise<{ default: typeof NoteBody }> {
  loadedBody = (await import('./note-body.tsx')).default
  return { default: loadedBody }
}

const LazyBody = lazy(loadNoteBody)

export const noteView: KindView<'note'> = {
  icon: StickyNote,
  description: 'Markdown that people and agents write together',
  startsActive: true,
  // A lazy component waits a moment even for code that is there, and the first keys in a new note would be lost.
  Body: (props) => createElement(loadedBody ?? LazyBody, props),
  Settings: lazy(() => import('./note-settings.tsx')),
}
