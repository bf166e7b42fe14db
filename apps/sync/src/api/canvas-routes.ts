import { setTimeout as sleep } from 'node:timers/promises'
import { applyBatch, type BatchRequest, batchRequest } from '@wireroom/protocol'
import { canvasView, isRefusal, needsRunner, planBatch, refuse } from '@wireroom/rules'
import { Hono } from 'hono'
import { runnerOffline } from '../relay/link.ts'
import type { Services } from '../services.ts'
import type { Visitor } from '../sockets/client.ts'
import { createGuards } from './guards.ts'
import { respond, respondTo } from './respond.ts'

const saveDeadlineMs = 15_000
const unsaved = refuse('unavailable', "The batch is applied, but not yet saved. Check the server's disk.")

export function canvasRoutes(services: Services) {
  const { rooms, relay } = services
  const { member } = createGuards(services)

  /** With no runner, sync applies what it can. Files and the memory of batch keys are the runner's. */
  async function applyAlone(by: Visitor, { ops, dryRun, key }: BatchRequest) {
    const room = await rooms.open(by.workspace)
    if (isRefusal(room)) return room
    if (key !== undefined) return runnerOffline
    const plan = planBatch(room.graph, by, ops)
    if (isRefusal(plan)) return plan
    if (needsRunner(plan)) return runnerOffline
    if (dryRun) return plan.result
    room.write(plan.changes, by)
    return Promise.race([
      room.settled().then(() => plan.result),
      sleep(saveDeadlineMs, unsaved, { ref: false }),
    ])
  }

  return new Hono()
    .get('/canvas', member('viewer'), async (c) => {
      const room = await rooms.open(c.var.who.workspace)
      return respond(c, isRefusal(room) ? room : canvasView(room.graph))
    })
    .post('/batch', member('editor'), (c) => {
      const { who } = c.var
      return respondTo(c, batchRequest, async (batch) =>
        (await relay.linkedRunner(who.workspace))
          ? relay.call(who.workspace, applyBatch, batch, who)
          : applyAlone(who, batch),
      )
    })
}
