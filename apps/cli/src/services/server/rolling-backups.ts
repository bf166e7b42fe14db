import { mkdirSync, readdirSync, rmSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tell } from '../../platform/failure.ts'
import { writeBackup } from './backups.ts'

type Place = { data: string; database?: string }

/** A start is busy enough, and a new Canvas is empty. */
const firstMs = 60_000
const everyMs = 3_600_000
const daysKept = 7
/** A backup must not be what fills the disk. */
const leastFreeBytes = 500 * 2 ** 20
const automatic = /^auto-\d{4}-\d\d-\d\d\.tar\.gz$/

/**
 * Backs a server up each hour. PostgreSQL's replicas would only copy a damaged row. What it returns ends a backup that
 * is under way, and resolves once nothing writes to the data folder any more.
 */
export function keepBackups(place: Place): () => Promise<void> {
  const stopping = new AbortController()
  const stopped = backUpUntil(stopping.signal, place)
  return () => {
    stopping.abort()
    return stopped
  }
}

async function backUpUntil(signal: AbortSignal, place: Place): Promise<void> {
  for (let ms = firstMs; await sleep(ms, true, { signal, ref: false }).catch(() => false); ms = everyMs) {
    await rollBackups(join(place.data, 'backups'), (file) => writeBackup(place, file, signal)).catch(
      ({ message }: Error) =>
        signal.aborted || tell(`The automatic backup failed, and the earlier ones stay. ${message}`),
    )
  }
}

/** Each day has one file, which its last backup replaces. Old ones go only once a new one is whole. */
export async function rollBackups(folder: string, write: (file: string) => Promise<unknown>): Promise<void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const { bavail, bsize } = statfsSync(folder)
  if (bavail * bsize < leastFreeBytes) throw new Error('The disk is nearly full.')
  await write(join(folder, `auto-${new Date().toISOString().slice(0, 10)}.tar.gz`))
  const names = readdirSync(folder).filter((name) => automatic.test(name))
  for (const name of names.sort().slice(0, -daysKept)) rmSync(join(folder, name))
}
