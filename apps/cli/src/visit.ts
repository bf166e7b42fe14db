// How a command acts as a person in a Workspace, on this machine's server or on another's.
import { isSameName } from '@wireroom/rules'
import { z } from 'zod'
import { reachWorkspace } from './commands/running.ts'
import { Failure } from './failure.ts'
import { ask, tokenIn } from './remote.ts'
import { borrowToken, granted } from './server/control.ts'

export interface VisitOptions {
  data: string
  url?: string
  /** An id or a name. */
  workspace?: string
}

export interface Visit {
  url: string
  workspace: string
  headers: { authorization: string }
}

const me = z.object({ workspaces: z.array(z.object({ id: z.string(), name: z.string() })) })
const makeToken = 'Make one in the page, under Settings, Tokens.'

export async function visit(options: VisitOptions): Promise<Visit> {
  const { url, token, usual } = options.url ? remotely(options.url) : await locally(options.data)
  const ifUnknown = `${url} does not know the token in WIREROOM_TOKEN, which is wrong or was revoked. ${makeToken}`
  const { workspaces } = await ask(url, '/api/me', me, { token, ifUnknown })
  const wanted = options.workspace ?? usual
  const [found, twin] = workspaces.filter(
    ({ id, name }) => !wanted || id === wanted || isSameName(name, wanted),
  )
  if (found && !twin) return { url, workspace: found.id, headers: { authorization: `Bearer ${token}` } }
  const list = workspaces.map(({ id, name }) => `\n  ${id}  ${name}`).join('')
  const problem = twin ? 'You are in several Workspaces' : `You are not a member of a Workspace "${wanted}"`
  throw new Failure(`${problem}, so give one of these ids with --workspace:${list}`)
}

function remotely(address: string): { url: string; token: string; usual: string | null } {
  const { origin, searchParams } = new URL(address)
  return { url: origin, token: tokenIn('WIREROOM_TOKEN', makeToken), usual: searchParams.get('w') }
}

async function locally(data: string): Promise<{ url: string; token: string; usual: string }> {
  const { peer, localUrl, workspace } = await reachWorkspace(data)
  const { token } = await granted(peer.call(borrowToken, { workspace }))
  return { url: localUrl, token, usual: workspace }
}
