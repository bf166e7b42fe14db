import { SquareTerminal } from 'lucide-react'
import { lazy } from 'react'
import { SessionActions } from '../../terminal/session-actions.tsx'
import type { KindView } from '../kind-view.ts'

export const terminalView: KindView<'terminal'> = {
  icon: SquareTerminal,
  description: 'A real shell that people and agents share',
  startsActive: true,
  Body: lazy(async () => ({ default: (await import('../../terminal/terminal-view.tsx')).TerminalView })),
  HeaderActions: SessionActions,
  Settings: lazy(() => import('./settings.tsx')),
}
