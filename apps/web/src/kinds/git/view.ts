import { GitBranch } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const gitView: KindView<'git'> = {
  icon: GitBranch,
  description: 'Changes, history, commits and branches',
  Body: lazy(() => import('./git-body.tsx')),
  Settings: lazy(() => import('./git-settings.tsx')),
}
