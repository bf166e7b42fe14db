import { limits } from '@wireroom/graph'
import { z } from 'zod'
import { method } from '../wire/method.ts'
import { onNode } from './canvas.ts'

/** The `state` of a Coding Agent's status summary. */
export type AgentState = 'stopped' | 'starting' | 'idle' | 'working' | 'needs-you' | 'failed' | 'unknown'

/** The endpoint of an `external` agent. Each call revokes the token of the last. */
export const issueMcpToken = method('agent.mcp', 'editor', onNode).returns<{ url: string; token: string }>()

/** Answers once the agent has taken the prompt. Refused as `busy`, with nothing typed, if it cannot now. */
export const promptAgent = method(
  'agent.prompt',
  'editor',
  onNode.extend({ text: z.string().max(limits.message).regex(/\S/, 'A prompt needs some text.') }),
).returns()

/** Ends the agent's turn, and answers once it is at rest. */
export const interruptAgent = method('agent.interrupt', 'editor', onNode).returns()

/** Starts the agent again, without its conversation. */
export const startConversation = method('agent.fresh', 'editor', onNode).returns()
