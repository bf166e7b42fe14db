// The runners that may serve a Workspace.

import { nameRequest, type RunnerState } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Hono } from 'hono'
import { addRunner, removeRunner, runnersOf } from '../../core/identity/runners.ts'
import type { Visitor } from '../../core/sockets/client.ts'
import { instant } from '../../platform/store/database.ts'
import { dismissRunner } from '../handling/dismiss-runner.ts'
import { does } from '../handling/does.ts'
import { createGuards } from '../handling/guards.ts'
import { respond } from '../handling/respond.ts'
import type { Services } from '../handling/services.ts'

export function runnerTokenRoutes(services: Services) {
  const { database, relay, activity } = services
  const { member } = createGuards(services)

  async function list(workspace: string): Promise<RunnerState[]> {
    const linked = await relay.linkedRunner(workspace)
    return (await runnersOf(database.sql, workspace)).map((runner) =>
      runner.id === linked
        ? { ...runner, connected: true, lastSeenAt: instant() }
        : { ...runner, connected: false },
    )
  }

  async function add(by: Visitor, name: string) {
    const issued = await addRunner(database.sql, by.workspace, name, by.id)
    if (isRefusal(issued)) return issued
    await activity.record(by.workspace, by, [{ action: 'add_runner', summary: `added the runner ${name}` }])
    return issued
  }

  async function remove(by: Visitor, id: string) {
    const removed = await removeRunner(database.sql, by.workspace, id)
    if (isRefusal(removed)) return removed
    await dismissRunner(services, by, removed)
  }

  return new Hono()
    .get('/runners', member('viewer'), does('Lists the runners'), async (c) =>
      respond(c, { runners: await list(c.var.who.workspace) }),
    )
    .post(
      '/runners',
      member('owner'),
      does('Adds a runner, and gives its token once', nameRequest),
      async (c) => respond(c, await add(c.var.who, c.var.input.name)),
    )
    .delete(
      '/runners/:runner',
      member('owner'),
      does("Revokes a runner's token, and closes its sockets"),
      async (c) => respond(c, await remove(c.var.who, c.req.param('runner'))),
    )
}
