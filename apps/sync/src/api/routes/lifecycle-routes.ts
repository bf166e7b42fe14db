// Making, renaming and deleting Workspaces.

import { closeCodes, nameRequest } from '@wireroom/protocol'
import { isRefusal, refuse } from '@wireroom/rules'
import { Hono } from 'hono'
import type { Visitor } from '../../core/sockets/client.ts'
import { deleteWorkspace, foundWorkspace } from '../../core/workspaces/ownership.ts'
import { does } from '../handling/does.ts'
import { createGuards } from '../handling/guards.ts'
import { respond } from '../handling/respond.ts'
import type { Services } from '../handling/services.ts'

export function lifecycleRoutes(services: Services) {
  const { database, sockets, relay, activity, names } = services
  const { person, member } = createGuards(services)

  async function rename(by: Visitor, name: string) {
    await names.rename(by.workspace, name)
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
    .post('/', person, does('Makes a Workspace, for a caller who already owns one', nameRequest), async (c) =>
      respond(c, await database.transaction((sql) => foundWorkspace(sql, c.var.who.id, c.var.input.name))),
    )
    .patch('/:workspace', member('owner'), does('Renames the Workspace', nameRequest), async (c) =>
      respond(c, await rename(c.var.who, c.var.input.name)),
    )
    .delete(
      '/:workspace',
      member('owner'),
      does('Deletes the Workspace, unless its runner is connected'),
      async (c) => respond(c, await remove(c.var.who)),
    )
}
