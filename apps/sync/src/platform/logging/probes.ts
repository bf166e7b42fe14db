import { EventEmitter } from 'node:events'
import type { ActivityEvent } from '@wireroom/protocol'

/** What the server says of its work. Unless metrics are on, nothing listens, and their library is not loaded. */
export const probes = new EventEmitter<{
  /** `route` is the pattern, never the path, which can hold a token and has no end of values. */
  request: [route: string, status: number, ms: number]
  socket: [kind: string, client: { onClose(listener: () => void): void }]
  update: [bytes: number]
  commit: [ms: number]
  barrier: [ms: number]
  activity: [event: ActivityEvent]
  fault: []
}>()
