// Recently deleted: the Sticky Notes that have left each Workspace's document.
import { type Fields, limits, type NodeId } from '@wireroom/graph'
import type { DeletedNote } from '@wireroom/protocol'
import { clip } from '@wireroom/rules'
import { instant, type Sql } from './database.ts'

export interface KeptNote {
  fields: Fields & { label: string }
  text: string
}

const excerptLength = 200

export async function keepNote(sql: Sql, workspace: string, node: NodeId, note: KeptNote): Promise<void> {
  const summary = { label: note.fields.label, excerpt: clip(note.text.trim(), excerptLength) }
  await sql`
    insert into deleted_notes (workspace, node, deleted_at, summary, note)
    values (${workspace}, ${node}, ${instant()}, ${JSON.stringify(summary)}, ${JSON.stringify(note)})
    on conflict (workspace, node) do update
    set deleted_at = excluded.deleted_at, summary = excluded.summary, note = excluded.note`
}

/** Newest first. */
export async function listNotes(sql: Sql, workspace: string): Promise<DeletedNote[]> {
  const rows = await sql<{ id: string; deletedAt: string; summary: string }>`
    select node as id, deleted_at as "deletedAt", summary from deleted_notes
    where workspace = ${workspace} order by deleted_at desc, node`
  return rows.map(({ summary, ...row }) => ({ ...row, ...JSON.parse(summary) }))
}

export async function readNote(sql: Sql, workspace: string, node: NodeId): Promise<KeptNote | undefined> {
  const [row] = await sql<{ note: string }>`
    select note from deleted_notes where workspace = ${workspace} and node = ${node}`
  return row && JSON.parse(row.note)
}

export async function dropNote(sql: Sql, workspace: string, node: NodeId): Promise<void> {
  await sql`delete from deleted_notes where workspace = ${workspace} and node = ${node}`
}

export async function dropExpiredNotes(sql: Sql): Promise<void> {
  await sql`delete from deleted_notes where deleted_at < ${instant(-limits.deletedDays * 86_400)}`
}
