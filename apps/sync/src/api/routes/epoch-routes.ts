import { Hono } from 'hono'
import { does } from '../handling/does.ts'
import type { Services } from '../handling/services.ts'

export function epochRoutes({ database: { sql } }: Services) {
  // For a page that a restore has signed out, so it takes no token. It does not tell which Workspaces exist.
  // One that is unknown counts as left behind: it may have been deleted, but also made after the backup.
  return new Hono().get(
    '/epochs/:epoch',
    does('Says whether a restore has left that epoch behind'),
    async (c) => {
      const { workspace = '', epoch = '' }: Record<string, string> = c.req.param()
      const [restored] = await sql<object>`
      select value from facts where name = 'restored'
      and not exists (select 1 from workspaces where id = ${workspace} and epoch = ${epoch})`
      return c.json({ restored: restored !== undefined })
    },
  )
}
