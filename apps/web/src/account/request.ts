import { type Refusal, refuse } from '@wireroom/rules'

const unreachable = refuse(
  'unavailable',
  'Wireroom cannot be reached. Check that it is running, and try again.',
)

/** Asks the sync server, as the person whose cookie the browser holds. Never rejects. */
export async function request<Result>(
  method: string,
  path: string,
  body?: object,
): Promise<Result | Refusal> {
  try {
    const response = await fetch(path, {
      method,
      headers: body && { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    })
    const answer = response.status === 204 ? undefined : await response.json()
    return response.ok ? answer : refuse(answer.error.code, answer.error.message)
  } catch {
    // No answer, or one from a proxy in front of a server that is down.
    return unreachable
  }
}

export const workspaceApi = (workspace: string): string => `/api/workspaces/${workspace}`
export const workspacePage = (workspace: string): string => `/?w=${encodeURIComponent(workspace)}`
