// Making, renaming and deleting Workspaces.
import { nameRequest } from '@wireroom/protocol'
import { Hono } from 'hono'
import type { Services } from '../services.ts'
import { foundWorkspace } from '../workspaces/ownership.ts'
import { createGuards } from './guards.ts'
import { respondTo } from './respond.ts'

export function lifecycleRoutes(services: Services) {
  const { database } = services
  const { person } = createGuards(services)

  return new Hono().post('/', person, (c) =>
    respondTo(c, nameRequest, ({ name }) =>
      database.transaction((sql) => foundWorkspace(sql, c.var.who.id, name)),
    ),
  )
}
