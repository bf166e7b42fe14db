// Each Workspace's document, as a numbered list of Yjs updates. Applied together, they are always whole.
import type { Sql } from './database.ts'

export interface StoredUpdate {
  sequence: number
  data: Uint8Array
}

export function readUpdates(sql: Sql, workspace: string, after = 0): Promise<StoredUpdate[]> {
  return sql`
    select sequence, data from updates where workspace = ${workspace} and sequence > ${after} order by sequence`
}

/** Call inside a transaction. Resolves to the update's sequence number, unless the Workspace has been deleted. */
export async function appendUpdate(
  sql: Sql,
  workspace: string,
  data: Uint8Array,
): Promise<number | undefined> {
  const [row] = await sql<{ sequence: number }>`
    update workspaces set last_update = last_update + 1 where id = ${workspace}
    returning last_update as sequence`
  if (!row) return undefined
  await sql`insert into updates (workspace, sequence, data) values (${workspace}, ${row.sequence}, ${data})`
  return row.sequence
}

/** Call in the transaction that appends a snapshot, which must hold every update `through` this one. */
export async function dropUpdates(sql: Sql, workspace: string, through: number): Promise<void> {
  await sql`delete from updates where workspace = ${workspace} and sequence <= ${through}`
}
