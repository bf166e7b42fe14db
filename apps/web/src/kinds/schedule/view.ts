import { CalendarClock } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const scheduleView: KindView<'schedule'> = {
  icon: CalendarClock,
  description: 'Sends a prompt or a command at set times',
  Body: lazy(() => import('./body.tsx')),
}
