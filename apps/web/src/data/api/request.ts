import { type Refusal, refuse } from '@wireroom/rules'
import { keyHeaders } from './browser-key.ts'

const unreachable = refuse(
  'unavailable',
  'Wireroom cannot be reached. Check that it is running, and try again.',
)

/** Asks the sync server, as the person who is signed in. Never rejects. */
export function request<Result>(method: string, path: string, body?: object): Promise<Result | Refusal> {
  return send(method, path, body, async (response) => (response.status === 204 ? undefined : response.json()))
}

/** A plain link would carry the cookie alone, which signs nobody in. */
export function requestFile(path: string): Promise<Blob | Refusal> {
  return send('GET', path, undefined, (response) => response.blob())
}

async function send<Result>(
  method: string,
  path: string,
  body: object | undefined,
  read: (response: Response) => Promise<Result>,
): Promise<Result | Refusal> {
  try {
    const response = await fetch(path, {
      method,
      headers: { ...keyHeaders(), ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
    })
    if (response.ok) return await read(response)
    const { error } = await response.json()
    return refuse(error.code, error.message)
  } catch {
    // No answer, or one from a proxy in front of a server that is down.
    return unreachable
  }
}

export const workspaceApi = (workspace: string): string => `/api/workspaces/${workspace}`
export const workspacePage = (workspace: string): string => `/?w=${encodeURIComponent(workspace)}`
