import { join } from 'node:path'
import Sqlite from 'better-sqlite3'

/**
 * Claims the data folder, unless another process has. Node has no file lock of its own, so this is SQLite's,
 * which the kernel releases however its holder ends: there is never a stale one.
 */
export function lockDataFolder(data: string): { release(): void } | undefined {
  const file = new Sqlite(join(data, 'server.lock'), { timeout: 0 })
  try {
    file.exec('pragma journal_mode = memory; begin exclusive')
    return { release: () => file.close() }
  } catch (error) {
    file.close()
    if (!(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY')) throw error
  }
}
