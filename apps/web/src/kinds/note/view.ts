import { StickyNote } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

// Fetched at once, because a note is what people add and write while offline.
const body = import('./note-body.tsx')

export const noteView: KindView<'note'> = {
  icon: StickyNote,
  description: 'Markdown that people and agents write together',
  Body: lazy(() => body),
  Settings: lazy(() => import('./note-settings.tsx')),
}
