// Prometheus metrics. No label holds a name or an id, so their number is bounded and they tell of nobody.
import { createServer, type Server } from 'node:http'
import { isLoopback } from '@wireroom/protocol'
import { Counter, collectDefaultMetrics, Gauge, Histogram, register } from 'prom-client'
import { probes } from '../platform/logging/probes.ts'
import type { Services } from './handling/services.ts'

const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5]

const counter = (name: string, help: string, ...labelNames: string[]) =>
  new Counter({ name: `wireroom_${name}_total`, help, labelNames })
const timer = (name: string, help: string) =>
  new Histogram({ name: `wireroom_${name}_seconds`, help, buckets })

/** Starts measuring, once for a process. The server is for a port of its own, which no proxy passes on. */
export function metricsServer({ rooms, site }: Services, boundTo: string): Server {
  collectDefaultMetrics({ eventLoopMonitoringPrecision: 100 })
  measureSockets()
  measureRooms(rooms)
  measureCalls()
  return createServer(async ({ url, headers: { host = '', origin } }, response) => {
    // On a network, scrapers know it by names of their own. On loopback, only one in a container does.
    const mayBeRebound = isLoopback(boundTo) && !/\.internal(:\d+)?$/.test(host)
    if (origin !== undefined || (mayBeRebound && site.check(host))) return void response.writeHead(403).end()
    if (url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end()
    response.setHeader('Content-Type', register.contentType).end(await register.metrics())
  })
}

function measureSockets(): void {
  const sockets = new Gauge({ name: 'wireroom_sockets', help: 'Open sockets', labelNames: ['kind'] })
  const runners = new Gauge({ name: 'wireroom_runners', help: 'Runners linked to this server' })
  probes.on('socket', (kind, client) => {
    const gauge = kind === 'link' ? runners : sockets.labels(kind)
    gauge.inc()
    client.onClose(() => gauge.dec())
  })
}

function measureRooms(rooms: Services['rooms']): void {
  new Gauge({
    name: 'wireroom_rooms',
    help: 'Canvases in memory',
    collect() {
      this.set(rooms.size)
    },
  })
  const updates = counter('updates', 'Edits of a Canvas')
  const bytes = counter('update_bytes', 'The size of those edits')
  const commits = timer('commit', 'Time to store one group of edits')
  const barriers = timer(
    'barrier',
    'Time to answer a barrier, for which each tool call and each "Saved" waits',
  )
  probes.on('update', (size) => {
    updates.inc()
    bytes.inc(size)
  })
  probes.on('commit', (ms) => commits.observe(ms / 1000))
  probes.on('barrier', (ms) => barriers.observe(ms / 1000))
}

function measureCalls(): void {
  const requests = counter('http_requests', 'Requests and upgrades that were answered', 'route', 'status')
  const answers = timer('http_request', 'Time to answer a request')
  const actions = counter('actions', 'Tool calls and other events of the activity log', 'actor')
  const refusals = counter('refusals', 'Those that were refused', 'actor', 'code')
  const faults = counter('faults', 'Unexpected failures, each of which is in the log')
  probes.on('request', (route, status, ms) => {
    requests.inc({ route, status })
    answers.observe(ms / 1000)
  })
  probes.on('activity', ({ actor, refused }) => {
    actions.inc({ actor: actor.type })
    if (refused) refusals.inc({ actor: actor.type, code: refused.code })
  })
  probes.on('fault', () => faults.inc())
}
