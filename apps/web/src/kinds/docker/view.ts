import { Container } from 'lucide-react'
import { lazyView } from '../../controls/index.ts'
import type { KindView } from '../kind-view.ts'

export const dockerView: KindView<'docker'> = {
  icon: Container,
  description: 'Containers, images, logs and Compose',
  Body: lazyView(() => import('./docker-body.tsx'), { onDemand: true }),
  Settings: lazyView(() => import('./docker-settings.tsx')),
}
