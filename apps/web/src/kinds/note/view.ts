import { StickyNote } from 'lucide-react'
import { lazyView } from '../../ui/controls/index.ts'
import type { KindView } from '../../widgets/card/kind-view.ts'

export const NoteBody = lazyView(() => import('./note-body.tsx'))

export const noteView: KindView<'note'> = {
  icon: StickyNote,
  description: 'Markdown that people and agents write together',
  startsActive: true,
  Body: NoteBody,
  Settings: lazyView(() => import('./note-settings.tsx')),
}
