import { GitBranch } from 'lucide-react'
import { lazyView } from '../../controls/index.ts'
import type { KindView } from '../kind-view.ts'

export const gitView: KindView<'git'> = {
  icon: GitBranch,
  description: 'Changes, history, commits and branches',
  Body: lazyView(() => import('./git-body.tsx'), { onDemand: true }),
  Settings: lazyView(() => import('./git-settings.tsx')),
}
