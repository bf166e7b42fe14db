import { type ActivityFilter, activityFilter, activityQuery } from '@wireroom/protocol'
import { Hono } from 'hono'
import { does } from '../handling/does.ts'
import { createGuards } from '../handling/guards.ts'
import { respond } from '../handling/respond.ts'
import type { Services } from '../handling/services.ts'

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
    .get(
      '/activity',
      member('viewer'),
      does('Gives a page of the log, newest first. Pass `next` as `before` for the next', activityQuery),
      async (c) => respond(c, await activity.page(c.var.who.workspace, c.var.input)),
    )
    .get(
      '/activity/export',
      member('viewer'),
      does('Gives every matching event as JSON Lines, newest first', activityFilter),
      (c) =>
        c.body(jsonLines(c.var.who.workspace, c.var.input), 200, {
          'Content-Type': 'application/x-ndjson',
          'Content-Disposition': 'attachment; filename="activity.jsonl"',
        }),
    )
}
