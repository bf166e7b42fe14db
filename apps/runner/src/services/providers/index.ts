import type { Provider as ProviderName } from '@wireroom/graph'
import { claude } from './claude.ts'
import { codex } from './codex.ts'
import { gemini } from './gemini.ts'
import { opencode } from './opencode.ts'
import type { Provider } from './provider.ts'

/** `custom` and `external` have no adapter, since Wireroom knows nothing of their programs. */
export const providers: Partial<Record<ProviderName, Provider>> = { claude, codex, gemini, opencode }
