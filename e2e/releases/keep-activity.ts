import { join } from 'node:path'
import Sqlite from 'better-sqlite3'

/** A fixture grows older each day, and a start would delete the events that are past their Workspace's retention. */
export function keepActivity(data: string): void {
  new Sqlite(join(data, 'sync/sync.db'))
    .exec("update workspaces set settings = json_set(settings, '$.activityRetentionDays', 0)")
    .close()
}
