import { Globe } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const browserView: KindView<'browser'> = {
  icon: Globe,
  description: 'A live web page that people and agents share',
  Body: lazy(() => import('./browser-body.tsx')),
  Settings: lazy(() => import('./browser-settings.tsx')),
}
