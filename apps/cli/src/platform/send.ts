// HTTP to a server that is trusted as usual, or else by its certificate's fingerprint.
import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { type Agent, request } from 'node:https'
import { buffer } from 'node:stream/consumers'
import { serverAgent } from '@wireroom/node/pinning'
import { Failure } from './failure.ts'

export interface Remote {
  url: string
  fingerprint?: string
}

interface Message {
  method?: string
  headers: Record<string, string>
  body?: string
  signal?: AbortSignal
}

export function agentFor({ url, fingerprint }: Remote): Agent | undefined {
  if (fingerprint === undefined || url.startsWith('https:')) return serverAgent(url, fingerprint)
  throw new Failure(`${url} has no certificate for --fingerprint to check, so use https://.`)
}

/** Like `fetch`, which takes no agent. It follows no redirection. */
export async function send(remote: Remote, path: string, message: Message): Promise<Response> {
  const agent = agentFor(remote)
  if (!agent) return fetch(remote.url + path, { ...message, redirect: 'manual' })
  const { body, ...options } = message
  const sent = request(remote.url + path, { ...options, agent }).end(body)
  const [answer] = (await once(sent, 'response')) as [IncomingMessage]
  const { statusCode: status, headers } = answer
  const bytes = await buffer(answer)
  return new Response(bytes.length > 0 ? bytes : null, { status, headers: headers as Record<string, string> })
}
