// Part of the launch contract, for Node alone: one process at a time uses a data folder.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'

const lockFile = 'lock'

/** Long enough for a program whose parent was killed to finish stopping. */
export const handoverMs = 10_000

/** A lock that was collected as garbage would be released. */
const held = new Set<Sqlite.Database>()

/**
 * Makes the folder and claims it, blocking for up to `waitMs` while another process has it. Node has no file
 * lock of its own, so this is SQLite's, which the kernel releases however its holder ends: none is ever stale.
 */
export function lockFolder(folder: string, waitMs: number): { release(): void } | undefined {
  const path = join(folder, lockFile)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (!existsSync(path)) writeFileSync(path, '', { mode: 0o600 })
  const file = new Sqlite(path, { timeout: waitMs })
  try {
    file.exec('pragma journal_mode = memory; begin exclusive')
  } catch (error) {
    file.close()
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return undefined
    throw error
  }
  held.add(file)
  return { release: () => held.delete(file.close()) }
}

/** Whether a process has the folder now. One that is waiting for it is held up for only a moment. */
export function isLocked(folder: string): boolean {
  if (!existsSync(join(folder, lockFile))) return false
  const lock = lockFolder(folder, 0)
  lock?.release()
  return !lock
}
