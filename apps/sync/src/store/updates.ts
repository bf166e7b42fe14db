// Each Workspace's document, as a numbered list of Yjs updates.
import type { Database, Sql } from './database.ts'

export interface StoredUpdate {
  sequence: number
  data: Uint8Array
}

export function readUpdates(sql: Sql, workspace: string): Promise<StoredUpdate[]> {
  return sql`select sequence, data from updates where workspace = ${workspace} order by sequence`
}

/** Call inside a transaction. Resolves to the update's sequence number. */
export async function appendUpdate(sql: Sql, workspace: string, data: Uint8Array): Promise<number> {
  const [row] = await sql<{ sequence: number }>`
    update workspaces set last_update = last_update + 1 where id = ${workspace}
    returning last_update as sequence`
  if (!row) throw new Error(`There is no Workspace ${workspace}.`)
  await sql`insert into updates (workspace, sequence, data) values (${workspace}, ${row.sequence}, ${data})`
  return row.sequence
}

/** The snapshot must hold every update up to its `sequence`. It may hold later ones too. */
export function compactUpdates(database: Database, workspace: string, snapshot: StoredUpdate): Promise<void> {
  const { sequence, data } = snapshot
  return database.transaction(async (sql) => {
    await sql`delete from updates where workspace = ${workspace} and sequence <= ${sequence}`
    await sql`insert into updates (workspace, sequence, data) values (${workspace}, ${sequence}, ${data})`
  })
}
