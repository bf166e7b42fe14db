import { method } from '../wire/method.ts'
import { onNode } from './canvas.ts'

/** The endpoint of an `external` agent. Each call revokes the token of the last. */
export const issueMcpToken = method('agent.mcp', 'editor', onNode).returns<{ url: string; token: string }>()
