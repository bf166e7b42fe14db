// Routes that are just a runner's method under an HTTP name.
import {
  addComment,
  approveMessage,
  type Call,
  deleteComment,
  editComment,
  interruptAgent,
  issueMcpToken,
  listAttempts,
  listComments,
  listMessages,
  mergeReview,
  pauseAgents,
  promptAgent,
  pushReview,
  readPause,
  readReview,
  readStatus,
  rejectMessage,
  restartSession,
  resumeAgents,
  revertBatch,
  reviewDiff,
  runScheduleNow,
  sendComments,
  setSecret,
  startSession,
  stopSession,
} from '@wireroom/protocol'
import { Hono } from 'hono'
import { z } from 'zod'
import type { Services } from '../services.ts'
import { createGuards } from './guards.ts'
import { respondTo } from './respond.ts'

/**
 * A method's parameters are the path's, over the JSON body or a GET's query (whose values are all text). Its
 * audience is the role that the route needs, and its result is the response.
 */
export const forwarded: [verb: 'GET' | 'POST', path: string, method: Call<z.ZodType, unknown>][] = [
  ['GET', '/nodes/:node/status', readStatus],
  ['POST', '/nodes/:node/mcp', issueMcpToken],
  ['POST', '/nodes/:node/start', startSession],
  ['POST', '/nodes/:node/stop', stopSession],
  ['POST', '/nodes/:node/restart', restartSession],
  ['POST', '/nodes/:node/secret', setSecret],
  ['POST', '/nodes/:node/prompt', promptAgent],
  ['POST', '/nodes/:node/interrupt', interruptAgent],
  ['POST', '/batches/:batch/revert', revertBatch],
  ['GET', '/pause', readPause],
  ['POST', '/pause', pauseAgents],
  ['POST', '/resume', resumeAgents],
  ['GET', '/messages', listMessages],
  ['POST', '/messages/:message/approve', approveMessage],
  ['POST', '/messages/:message/reject', rejectMessage],
  ['POST', '/nodes/:node/run-now', runScheduleNow],
  ['GET', '/nodes/:node/attempts', listAttempts],
  ['GET', '/nodes/:node/review', readReview],
  ['GET', '/nodes/:node/review/diff', reviewDiff],
  ['GET', '/nodes/:node/review/comments', listComments],
  ['POST', '/nodes/:node/review/comments', addComment],
  ['POST', '/nodes/:node/review/comments/:comment/edit', editComment],
  ['POST', '/nodes/:node/review/comments/:comment/delete', deleteComment],
  ['POST', '/nodes/:node/review/send', sendComments],
  ['POST', '/nodes/:node/review/merge', mergeReview],
  ['POST', '/nodes/:node/review/push', pushReview],
]

export function runnerRoutes(services: Services) {
  const { member } = createGuards(services)
  const routes = new Hono()
  for (const [verb, path, method] of forwarded) {
    if (method.audience === 'link') throw new Error(`No person may call ${method.name}.`)
    routes.on(verb, path, member(method.audience), (c) =>
      respondTo(c, z.looseObject({}), (input) => {
        const { workspace: _, ...inPath }: Record<string, string> = c.req.param()
        return services.relay.call(c.var.who.workspace, method, { ...input, ...inPath }, c.var.who)
      }),
    )
  }
  return routes
}
