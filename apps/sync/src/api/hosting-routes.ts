// For those who run Wireroom, and the programs that they run beside it.
import { networkRequest, type RunnerSelf } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Hono } from 'hono'
import type { Services } from '../services.ts'
import { readWorkspace } from '../workspaces/workspaces.ts'
import { createGuards } from './guards.ts'
import { respondTo } from './respond.ts'

export function hostingRoutes(services: Services) {
  const { database, sharing, activity } = services
  const { runner, member } = createGuards(services)

  return new Hono()
    .get('/api/runner', runner, async (c) => {
      const { id, name } = await readWorkspace(database.sql, c.var.who.workspace)
      return c.json({ workspace: id, name } satisfies RunnerSelf)
    })
    .get('/api/workspaces/:workspace/network', member('owner'), (c) => c.json(sharing.state))
    .put('/api/workspaces/:workspace/network', member('owner'), (c) =>
      respondTo(c, networkRequest, async ({ address }) => {
        const [{ who }, before] = [c.var, sharing.state.shared]
        const state = await sharing.set(address)
        if (isRefusal(state) || address === before) return state
        const summary = address
          ? `opened the server to the network at ${address}`
          : 'closed the server to the network'
        // Not awaited: an owner who asked from that network has until the next turn to get the answer.
        void activity.record(who.workspace, who, [{ action: 'network', summary }])
        return state
      }),
    )
}
