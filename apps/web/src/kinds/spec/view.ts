import { ClipboardList } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const specView: KindView<'spec'> = {
  icon: ClipboardList,
  description: 'A Markdown plan in the project, with a status and outputs',
  Body: lazy(() => import('./spec-body.tsx')),
  Settings: lazy(() => import('../file/file-settings.tsx')),
  Create: lazy(() => import('./create-spec.tsx')),
}
