import { type ActivityFilter, activityFilter, activityQuery } from '@wireroom/protocol'
import { refuseInput } from '@wireroom/rules'
import { Hono } from 'hono'
import type { Services } from '../services.ts'
import { createGuards } from './guards.ts'
import { respond, respondTo } from './respond.ts'

const eventsPerChunk = 200

export function activityRoutes(services: Services) {
  const { activity } = services
  const { member } = createGuards(services)

  /** Reads a page only when the client has taken the last, so a log of any size costs the same memory. */
  function jsonLines(workspace: string, filter: ActivityFilter): ReadableStream<Uint8Array> {
    let before: number | undefined
    return new ReadableStream({
      async pull(stream) {
        const { events, next } = await activity.page(workspace, {
          ...filter,
          before,
          after: 0,
          limit: eventsPerChunk,
        })
        stream.enqueue(Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join('')))
        before = next
        if (next === undefined) stream.close()
        else await new Promise(setImmediate)
      },
    })
  }

  return new Hono()
    .get('/activity', member('viewer'), (c) =>
      respondTo(c, activityQuery, (query) => activity.page(c.var.who.workspace, query)),
    )
    .get('/activity/export', member('viewer'), (c) => {
      const { data: filter, error } = activityFilter.safeParse(c.req.query())
      if (error) return respond(c, refuseInput(error))
      return c.body(jsonLines(c.var.who.workspace, filter), 200, {
        'Content-Type': 'application/x-ndjson',
        'Content-Disposition': 'attachment; filename="activity.jsonl"',
      })
    })
}
