import { ClipboardList } from 'lucide-react'
import { lazyView } from '../../ui/controls/index.ts'
import type { KindView } from '../../widgets/card/kind-view.ts'

export const specView: KindView<'spec'> = {
  icon: ClipboardList,
  description: 'A Markdown plan in the project, with a status and outputs',
  Body: lazyView(() => import('./spec-body.tsx'), { onDemand: true }),
  Settings: lazyView(() => import('../file/file-settings.tsx')),
  Create: lazyView(() => import('./create-spec.tsx')),
}
