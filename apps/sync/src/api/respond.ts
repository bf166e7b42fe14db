// How a route reads its input, and how a result or a `Refusal` becomes a response.
import { type ErrorCode, isRefusal, type Refusal, refuse, refuseInput } from '@wireroom/rules'
import type { Context } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { z } from 'zod'

const statuses: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
  unavailable: 503,
}

export function respond(c: Context, outcome: unknown): Response {
  if (!isRefusal(outcome)) return c.json(outcome ?? {})
  // What a step of a batch could not find is a broken rule, and not a missing page.
  const isOfStep = outcome.code === 'not_found' && outcome.about.op !== undefined
  return c.json(outcome.toJSON(), isOfStep ? 422 : (statuses[outcome.code] ?? 422))
}

/** Parses the request's input, which for a GET is its query, and responds with what `work` makes of it. */
export async function respondTo<Schema extends z.ZodType>(
  c: Context,
  schema: Schema,
  work: (input: z.output<Schema>) => unknown,
): Promise<Response> {
  const input = c.req.method === 'GET' ? c.req.query() : await readJson(c)
  if (isRefusal(input)) return c.json(input.toJSON(), 400)
  const parsed = schema.safeParse(input)
  return respond(c, parsed.success ? await work(parsed.data) : refuseInput(parsed.error))
}

async function readJson(c: Context): Promise<unknown | Refusal> {
  const bytes = await c.req.arrayBuffer()
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}')
  } catch {
    return refuse('invalid', 'The body is not JSON in UTF-8.')
  }
}
