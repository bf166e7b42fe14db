import { isTooNew } from '@wireroom/graph'
import { goBack } from '@wireroom/node/damage'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Cluster } from '../../platform/cluster/cluster.ts'
import { DamagedCanvas } from '../../platform/store/damage.ts'
import type { Database } from '../../platform/store/database.ts'
import { readUpdates } from '../../platform/store/updates.ts'
import type { ActivityLog } from '../activity/activity-log.ts'
import { heartbeatMs } from '../sockets/sockets.ts'
import { Room } from './room.ts'

const idleMs = 30_000

/** Loads each Workspace's room on first use, and lets it go when nobody has used it for a while. */
export class Rooms {
  readonly #loaded = new Map<string, { room: Room; usedAt: number }>()
  readonly #loading = new Map<string, Promise<Room | Refusal>>()
  readonly #sweeper = setInterval(() => this.#sweep(), heartbeatMs)

  constructor(
    private readonly database: Database,
    private readonly activity: ActivityLog,
    private readonly cluster?: Cluster,
  ) {}

  get size(): number {
    return this.#loaded.size
  }

  /** Why some room's edits cannot be saved, if any cannot. */
  get saveFault(): unknown {
    return [...this.#loaded.values()].find(({ room }) => room.saveFault)?.room.saveFault
  }

  /** Join or edit the room before awaiting anything else. */
  async open(workspace: string): Promise<Room | Refusal> {
    const room = this.#loaded.get(workspace)?.room ?? (await this.#load(workspace))
    if (isRefusal(room)) return room
    this.#loaded.set(workspace, { room, usedAt: Date.now() })
    await room.catchUp()
    // An outage of the store can outlast an idle room.
    if (this.#loaded.get(workspace)?.room !== room) return this.open(workspace)
    if (!isTooNew(room.graph.doc)) return room
    return refuse('conflict', 'A newer Wireroom wrote this Canvas, so upgrade Wireroom to open it.')
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper)
    await Promise.all([...this.#loaded.values()].map(({ room }) => room.close()))
  }

  #load(workspace: string): Promise<Room | Refusal> {
    const loading =
      this.#loading.get(workspace) ??
      readUpdates(this.database.sql, workspace)
        .then(async (stored) => {
          const room = new Room(workspace, stored, this.database, this.activity, this.cluster)
          await room.deleted.sweep()
          return room
        })
        .catch((error) => {
          if (!(error instanceof DamagedCanvas)) throw error
          const damage = `The Canvas of Workspace ${workspace} is damaged in the server's store (${error.message}).`
          return refuse('conflict', `${damage} It is left as it is. ${goBack}`)
        })
        .finally(() => this.#loading.delete(workspace))
    this.#loading.set(workspace, loading)
    return loading
  }

  #sweep(): void {
    for (const [workspace, entry] of this.#loaded) {
      entry.room.keepAlive()
      if (!entry.room.isIdle) entry.usedAt = Date.now()
      else if (Date.now() - entry.usedAt >= idleMs) {
        this.#loaded.delete(workspace)
        void entry.room.close()
      }
    }
  }
}
