// How a result or a `Refusal` becomes a response.
import { type ErrorCode, isRefusal, type Refusal } from '@wireroom/rules'
import type { Context, TypedResponse } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'

const statuses: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
  unavailable: 503,
}

/** What a success sends. It is a route's type, from which the OpenAPI file has its answer. */
export type Body<Outcome> = Outcome extends Refusal
  ? never
  : Outcome extends undefined
    ? Record<never, never>
    : Outcome

export function respond<Outcome>(
  c: Context,
  outcome: Outcome,
): Response & TypedResponse<Body<Outcome>, 200, 'json'>
export function respond(c: Context, outcome: unknown): Response {
  if (!isRefusal(outcome)) return c.json(outcome ?? {})
  // What a step of a batch could not find is a broken rule, and not a missing page.
  const isOfStep = outcome.code === 'not_found' && outcome.about.op !== undefined
  return c.json(outcome.toJSON(), isOfStep ? 422 : (statuses[outcome.code] ?? 422))
}
