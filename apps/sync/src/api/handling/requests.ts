import type { Context, MiddlewareHandler } from 'hono'
import { matchedRoutes } from 'hono/route'
import type { Client } from '../../core/sockets/client.ts'
import { log } from '../../platform/logging/log.ts'
import { probes } from '../../platform/logging/probes.ts'

/** Logs and measures each request, under its route's pattern. */
export const observeRequests: MiddlewareHandler = async (c, next) => {
  const since = performance.now()
  await next()
  const matched = matchedRoutes(c).find(({ method }) => method !== 'ALL')
  const route = matched ? `${matched.method} ${matched.path}` : 'none'
  const [{ status }, ms] = [c.res, performance.now() - since]
  probes.emit('request', route, status, ms)
  log.debug({ route, status, ms: Math.round(ms) }, 'Answered a request')
}

/** A socket's kind is the first word of its path: `sync`, `live` or `link`. */
export function observeSocket(c: Context, client: Client): void {
  const [, socket = ''] = c.req.path.split('/')
  const { type, id, workspace } = client.who
  const level = socket === 'link' ? 'info' : 'debug'
  probes.emit('socket', socket, client)
  log[level]({ socket, workspace, [type]: id }, 'A socket opened')
  client.onClose(() => log[level]({ socket, workspace, [type]: id }, 'A socket closed'))
}
