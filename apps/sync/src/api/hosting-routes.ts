// For those who run Wireroom, and the programs that they run beside it.
import type { RunnerSelf } from '@wireroom/protocol'
import { Hono } from 'hono'
import type { Services } from '../services.ts'
import { readWorkspace } from '../workspaces/workspaces.ts'
import { createGuards } from './guards.ts'

export function hostingRoutes(services: Services) {
  const { database } = services
  const { runner } = createGuards(services)

  return new Hono().get('/api/runner', runner, async (c) => {
    const { id, name } = await readWorkspace(database.sql, c.var.who.workspace)
    return c.json({ workspace: id, name } satisfies RunnerSelf)
  })
}
