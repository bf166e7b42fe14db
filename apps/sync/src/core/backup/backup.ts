import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { BackupJob, BackupSummary } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import { instant } from '../../platform/store/database.ts'
import { pack, runnerFile, runnerName, syncFile } from './archive.ts'
import { copyFromPostgres } from './postgres-copy.ts'
import { flush, withScratch } from './scratch.ts'
import { withSqlite } from './tables.ts'
import { saveWorktrees } from './worktrees.ts'

/** Takes no lock, so the servers go on. Each store is copied as it was at one instant. */
export async function backUp(job: BackupJob): Promise<BackupSummary | Refusal> {
  const { file, data, database, release } = job
  const sync = database !== undefined || (data !== undefined && existsSync(join(data, syncFile)))
  const runners = data === undefined ? [] : runnersIn(data)
  if (!sync && runners.length === 0) {
    return refuse('not_found', `${data} holds none of Wireroom's data, so check --data.`)
  }

  return withScratch(dirname(file), async (scratch) => {
    const createdAt = instant()
    const copyOf = (path: string) => {
      mkdirSync(dirname(join(scratch, path)), { recursive: true })
      return join(scratch, path)
    }
    const refusal = database === undefined ? undefined : await copyFromPostgres(database, copyOf(syncFile))
    if (refusal) return refusal
    // The Canvas first: a runner forgets what it holds for a Node that is not there, but cannot invent it.
    const local = [...(sync && database === undefined ? [syncFile] : []), ...runners.map(runnerFile)]
    for (const path of local) await copySqlite(join(data ?? '', path), copyOf(path))
    const workspaces = sync ? await workspacesIn(join(scratch, syncFile)) : []
    const { worktrees, failed } = await saveWorktrees(data ?? '', runners, scratch)

    const packed = join(scratch, 'backup')
    await pack(scratch, { release, createdAt, sync, runners, worktrees }, packed)
    await flush(packed)
    renameSync(packed, file)
    await flush(dirname(file))
    return {
      createdAt,
      workspaces,
      runners: runners.length,
      ...(failed.length > 0 && { worktreesLeftOut: failed }),
    }
  })
}

export function workspacesIn(path: string): Promise<BackupSummary['workspaces']> {
  return withSqlite(path, { readonly: true }, (file) =>
    file
      .prepare<[], BackupSummary['workspaces'][number]>(
        'select id, name, folder from workspaces order by created_at, id',
      )
      .all(),
  )
}

function runnersIn(data: string): string[] {
  const folder = join(data, 'runners')
  return (existsSync(folder) ? readdirSync(folder) : []).filter(
    (name) => runnerName.safeParse(name).success && existsSync(join(data, runnerFile(name))),
  )
}

/** One read transaction, which unlike SQLite's backup API never starts over when someone writes. */
function copySqlite(from: string, to: string): Promise<unknown> {
  return withSqlite(from, { readonly: true }, (file) => file.prepare('vacuum into ?').run(to))
}
