import { type Provider, providers } from '@wireroom/graph'

interface ProviderFacts {
  title: string
  /** What its CLI takes as a permission mode. Absent where Wireroom passes neither a mode nor a model. */
  modes?: string[]
}

export const providerFacts: Record<Provider, ProviderFacts> = {
  claude: {
    title: 'Claude Code',
    modes: ['manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'],
  },
  codex: { title: 'Codex', modes: ['read-only', 'workspace-write', 'danger-full-access'] },
  gemini: { title: 'Gemini CLI', modes: ['default', 'auto_edit', 'plan', 'yolo'] },
  opencode: { title: 'OpenCode', modes: ['build', 'plan'] },
  custom: { title: 'Custom command' },
  external: { title: 'External MCP client' },
}

export const providerOptions = providers.map((value) => ({ value, label: providerFacts[value].title }))
