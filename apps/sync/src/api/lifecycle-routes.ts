// Making, renaming and deleting Workspaces.
import { closeCodes, nameRequest } from '@wireroom/protocol'
import { isRefusal, refuse } from '@wireroom/rules'
import { Hono } from 'hono'
import type { Services } from '../services.ts'
import type { Visitor } from '../sockets/client.ts'
import { deleteWorkspace, foundWorkspace } from '../workspaces/ownership.ts'
import { renameWorkspace } from '../workspaces/workspaces.ts'
import { createGuards } from './guards.ts'
import { respond, respondTo } from './respond.ts'

export function lifecycleRoutes(services: Services) {
  const { database, sockets, relay, activity } = services
  const { person, member } = createGuards(services)

  async function rename(by: Visitor, name: string) {
    await renameWorkspace(database.sql, by.workspace, name)
    await activity.record(by.workspace, by, [{ action: 'settings', summary: `named the Workspace ${name}` }])
    return { id: by.workspace, name }
  }

  async function remove({ id, workspace }: Visitor) {
    if (await relay.linkedRunner(workspace)) {
      return refuse('conflict', "This Workspace's runner is connected. Stop or remove it first.")
    }
    const callers = await database.transaction((sql) => deleteWorkspace(sql, id, workspace))
    if (isRefusal(callers)) return callers
    for (const caller of callers) {
      sockets.dismiss(workspace, caller, closeCodes.unauthenticated, 'This Workspace was deleted.')
    }
  }

  return new Hono()
    .post('/', person, (c) =>
      respondTo(c, nameRequest, ({ name }) =>
        database.transaction((sql) => foundWorkspace(sql, c.var.who.id, name)),
      ),
    )
    .patch('/:workspace', member('owner'), (c) =>
      respondTo(c, nameRequest, ({ name }) => rename(c.var.who, name)),
    )
    .delete('/:workspace', member('owner'), async (c) => respond(c, await remove(c.var.who)))
}
