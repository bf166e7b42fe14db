import { GitBranch } from 'lucide-react'
import { lazyView } from '../../ui/controls/index.ts'
import type { KindView } from '../../widgets/card/kind-view.ts'

export const gitView: KindView<'git'> = {
  icon: GitBranch,
  description: 'Changes, history, commits and branches',
  Body: lazyView(() => import('./git-body.tsx'), { onDemand: true }),
  Settings: lazyView(() => import('./git-settings.tsx')),
}
