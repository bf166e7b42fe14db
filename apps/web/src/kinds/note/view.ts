import { StickyNote } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const noteView: KindView<'note'> = {
  icon: StickyNote,
  description: 'Markdown that people and agents write together',
  Body: lazy(() => import('./note-body.tsx')),
  Settings: lazy(() => import('./note-settings.tsx')),
}
