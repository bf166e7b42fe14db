// A webhook's address is its password, so it is kept apart from the settings, which every member can read.
import { webhookRequest } from '@wireroom/protocol'
import { Hono } from 'hono'
import type { Services } from '../services.ts'
import { createGuards } from './guards.ts'
import { respond, respondTo } from './respond.ts'

export function webhookRoutes(services: Services) {
  const { webhooks, activity } = services
  const owner = createGuards(services).member('owner')

  return new Hono()
    .get('/webhook', owner, async (c) => respond(c, await webhooks.read(c.var.who.workspace)))
    .put('/webhook', owner, (c) =>
      respondTo(c, webhookRequest, async ({ url }) => {
        const { who } = c.var
        await webhooks.set(who.workspace, url)
        const summary = `${url ? 'set' : 'removed'} the inbox's webhook`
        await activity.record(who.workspace, who, [{ action: 'webhook', summary }])
        return webhooks.read(who.workspace)
      }),
    )
    .post('/webhook/test', owner, async (c) => respond(c, await webhooks.test(c.var.who.workspace)))
}
