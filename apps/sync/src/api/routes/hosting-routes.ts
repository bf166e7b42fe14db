// For those who run Wireroom, and the programs that they run beside it.

import { networkRequest, type RunnerSelf, type ShareRequest } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Hono } from 'hono'
import type { Visitor } from '../../core/sockets/client.ts'
import { readWorkspace } from '../../core/workspaces/workspaces.ts'
import { does } from '../handling/does.ts'
import { createGuards } from '../handling/guards.ts'
import { respond } from '../handling/respond.ts'
import type { Services } from '../handling/services.ts'

export function hostingRoutes(services: Services) {
  const { database, sharing, activity } = services
  const { runner, member } = createGuards(services)

  async function share(by: Visitor, request: ShareRequest) {
    const before = sharing.state.url
    const state = await sharing.set(request)
    if (isRefusal(state) || state.url === before) return state
    const summary = state.shared
      ? `opened the server to the network at ${state.shared}${request.plain ? ', unencrypted' : ''}`
      : 'closed the server to the network'
    // Not awaited: an owner who asked from that network has until the next turn to get the answer.
    void activity.record(by.workspace, by, [{ action: 'network', summary }])
    return state
  }

  return new Hono()
    .get('/api/runner', runner, does("Gives the Workspace of a runner's token"), async (c) => {
      const { id, name } = await readWorkspace(database.sql, c.var.who.workspace)
      return respond(c, { workspace: id, name } satisfies RunnerSelf)
    })
    .get(
      '/api/workspaces/:workspace/network',
      member('owner'),
      does('Says where the server can be reached'),
      (c) => respond(c, sharing.state),
    )
    .put(
      '/api/workspaces/:workspace/network',
      member('owner'),
      does('Opens `wireroom up` to the network of an address, or closes it with `null`', networkRequest),
      async (c) => respond(c, await share(c.var.who, c.var.input)),
    )
}
