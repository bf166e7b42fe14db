import { Container } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const dockerView: KindView<'docker'> = {
  icon: Container,
  description: 'Containers, images, logs and Compose',
  Body: lazy(() => import('./docker-body.tsx')),
  Settings: lazy(() => import('./docker-settings.tsx')),
}
