import { StickyNote } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

/** Called once the Canvas is drawn too, because a note is what people add and write while offline. */
export const loadNoteBody = () => import('./note-body.tsx')

export const noteView: KindView<'note'> = {
  icon: StickyNote,
  description: 'Markdown that people and agents write together',
  Body: lazy(loadNoteBody),
  Settings: lazy(() => import('./note-settings.tsx')),
}
