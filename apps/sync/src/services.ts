import type { ActivityLog } from './activity/activity-log.ts'
import type { Retention } from './activity/retention.ts'
import type { RateLimits } from './api/rate-limits.ts'
import type { Sharing } from './api/sharing.ts'
import type { Site } from './api/site.ts'
import type { Cluster } from './cluster/cluster.ts'
import type { Relay } from './relay/relay.ts'
import type { Rooms } from './rooms/rooms.ts'
import type { Sockets } from './sockets/sockets.ts'
import type { Database } from './store/database.ts'
import type { Webhooks } from './webhook/webhooks.ts'
import type { Names } from './workspaces/names.ts'

/** The parts of a running server, as its routes see them. */
export interface Services {
  database: Database
  /** Only with a store that other servers may share. */
  cluster: Cluster | undefined
  site: Site
  sharing: Sharing
  rateLimits: RateLimits
  sockets: Sockets
  rooms: Rooms
  relay: Relay
  names: Names
  activity: ActivityLog
  retention: Retention
  webhooks: Webhooks
}
