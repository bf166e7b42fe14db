import { SquareTerminal } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'
import { TerminalActions } from './actions.tsx'

export const terminalView: KindView<'terminal'> = {
  icon: SquareTerminal,
  description: 'A real shell that people and agents share',
  startsActive: true,
  Body: lazy(async () => ({ default: (await import('../../terminal/terminal-view.tsx')).TerminalView })),
  HeaderActions: TerminalActions,
  Settings: lazy(() => import('./settings.tsx')),
}
