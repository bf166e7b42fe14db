import { Bot } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'
import { AgentActions } from './agent-actions.tsx'

export const agentView: KindView<'agent'> = {
  icon: Bot,
  description: 'Claude Code, Codex, Gemini CLI, OpenCode or your own',
  Body: lazy(() => import('./agent-body.tsx')),
  HeaderActions: AgentActions,
  Settings: lazy(() => import('./agent-settings.tsx')),
  Create: lazy(() => import('./create-agent.tsx')),
}
