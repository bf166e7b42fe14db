// Finding damage in what is stored, before anything relies on it.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { damageOf } from '@wireroom/node/damage'
import { type DataPlace, runnerFiles } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import Sqlite from 'better-sqlite3'
import { createDecoder, hasContent } from 'lib0/decoding'
import * as Y from 'yjs'
import type { Sql } from './database.ts'
import { readUpdates, type StoredUpdate } from './updates.ts'

/** It is never opened without the damaged part, which may have been what cut a wire or set a Guardrail. */
export class DamagedCanvas extends Error {}

/** Throws a `DamagedCanvas` unless the updates make a whole document. */
export function readStored(stored: StoredUpdate[]): Y.Doc {
  const doc = new Y.Doc()
  doc.transact(() => {
    for (const { sequence, data } of stored) {
      if (!applyWhole(doc, data)) throw new DamagedCanvas(`row ${sequence} of its updates cannot be read`)
    }
  })
  if (doc.store.pendingStructs) throw new DamagedCanvas('some of its updates are missing')
  return doc
}

/** Garbage can pass for a short update, with bytes left over. */
function applyWhole(doc: Y.Doc, update: Uint8Array): boolean {
  const decoder = createDecoder(update)
  try {
    Y.readUpdate(decoder, doc)
    return !hasContent(decoder)
  } catch {
    return false
  }
}

/** A sentence for each damaged store or Canvas. Their servers may be running. */
export async function damageIn(
  { data, database }: DataPlace,
  runnerStores: string[] = [
    runnerFiles.store,
    runnerFiles.outbox,
    runnerFiles.secrets,
    runnerFiles.openFiles,
  ],
): Promise<string[] | Refusal> {
  const inRunners = runnerFolders(data).flatMap((folder) =>
    runnerStores.flatMap((file) => damageOf(join(folder, file)) ?? []),
  )
  const inSync =
    database !== undefined
      ? await damageInPostgres(database)
      : await damageInSqlite(join(data ?? '', 'sync/sync.db'))
  return isRefusal(inSync) ? inSync : [...inSync, ...inRunners]
}

function runnerFolders(data: string | undefined): string[] {
  const runners = data && join(data, 'runners')
  const entries = runners && existsSync(runners) ? readdirSync(runners, { withFileTypes: true }) : []
  return entries.filter((entry) => entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name))
}

async function damageInSqlite(path: string): Promise<string[]> {
  const damage = damageOf(path)
  if (damage || !existsSync(path)) return damage ? [damage] : []
  const file = new Sqlite(path, { readonly: true })
  const sql: Sql = async (text, ...values) => file.prepare(text.join('?')).all(...values) as never[]
  return damagedCanvases(sql, path).finally(() => file.close())
}

/** PostgreSQL checks its own pages as they are read. Nothing is migrated. */
async function damageInPostgres(url: string): Promise<string[] | Refusal> {
  const { connectPostgres, sqlOn } = await import('./postgres.ts')
  const connected = await connectPostgres(url)
  if (isRefusal(connected)) return connected
  const sql = sqlOn(connected.client)
  try {
    const [table] = await sql<{ name: string | null }>`select to_regclass('workspaces') as name`
    return table?.name ? await damagedCanvases(sql, 'the PostgreSQL database') : []
  } finally {
    await connected.client.end()
  }
}

async function damagedCanvases(sql: Sql, place: string): Promise<string[]> {
  const found: string[] = []
  for (const { id, name } of await sql<{ id: string; name: string }>`select id, name from workspaces`) {
    const stored = await readUpdates(sql, id)
    try {
      readStored(stored)
    } catch (error) {
      found.push(`The Canvas of "${name}" in ${place} is damaged (${(error as Error).message}).`)
    }
  }
  return found
}
