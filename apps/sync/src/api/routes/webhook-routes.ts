// A webhook's address is its password, so it is kept apart from the settings, which every member can read.

import { webhookRequest } from '@wireroom/protocol'
import { Hono } from 'hono'
import { does } from '../handling/does.ts'
import { createGuards } from '../handling/guards.ts'
import { respond } from '../handling/respond.ts'
import type { Services } from '../handling/services.ts'

export function webhookRoutes(services: Services) {
  const { webhooks, activity } = services
  const owner = createGuards(services).member('owner')

  return new Hono()
    .get('/webhook', owner, does("Gives the inbox's webhook"), async (c) =>
      respond(c, await webhooks.read(c.var.who.workspace)),
    )
    .put(
      '/webhook',
      owner,
      does('Sets the webhook, or removes it with `null`', webhookRequest),
      async (c) => {
        const { who, input } = c.var
        await webhooks.set(who.workspace, input.url)
        const summary = `${input.url ? 'set' : 'removed'} the inbox's webhook`
        await activity.record(who.workspace, who, [{ action: 'webhook', summary }])
        return respond(c, await webhooks.read(who.workspace))
      },
    )
    .post(
      '/webhook/test',
      owner,
      does('Posts a test message, and answers 503 with the reason if that fails'),
      async (c) => respond(c, await webhooks.test(c.var.who.workspace)),
    )
}
