// Runs inside the agent's own processes, so it imports nothing that is slow to load.
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'

/** Sends a hook's payload to the runner that started this agent, and resolves with its answer. */
export async function postHook(payload: string): Promise<string> {
  const { WIREROOM_HOOK_URL: url = '', WIREROOM_MCP_TOKEN, WIREROOM_CALLER } = process.env
  const token = WIREROOM_MCP_TOKEN || WIREROOM_CALLER
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const sent = request(url, { method: 'POST', headers }).end(payload)
  const [response] = (await once(sent, 'response')) as [IncomingMessage]
  const body = await text(response)
  if (response.statusCode !== 200) throw new Error(body)
  return body
}
