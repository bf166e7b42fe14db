import { initializeDocument, randomId } from '@wireroom/graph'
import { type WorkspaceSettings, workspaceSettings } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import * as Y from 'yjs'
import { instant, type Sql } from '../../platform/store/database.ts'
import { appendUpdate } from '../../platform/store/updates.ts'

export interface Workspace {
  id: string
  name: string
  epoch: string
  settings: WorkspaceSettings
}

/** Call inside a transaction. Resolves to the new Workspace's id. */
export async function createWorkspace(sql: Sql, name: string, folder: string | null): Promise<string> {
  const [id, epoch, doc] = [randomId(), randomId(), new Y.Doc()]
  await sql`
    insert into workspaces (id, name, epoch, folder, created_at)
    values (${id}, ${name}, ${epoch}, ${folder}, ${instant()})`
  initializeDocument(doc, epoch)
  await appendUpdate(sql, id, Y.encodeStateAsUpdate(doc))
  return id
}

export async function workspaceOfFolder(sql: Sql, folder: string): Promise<string | undefined> {
  const [row] = await sql<{ id: string }>`select id from workspaces where folder = ${folder}`
  return row?.id
}

export async function projectFolders(sql: Sql): Promise<string[]> {
  const rows = await sql<{ folder: string }>`
    select folder from workspaces where folder is not null order by created_at, id`
  return rows.map(({ folder }) => folder)
}

/** A Workspace that was made for the new place meanwhile is kept, with no folder. */
export async function moveFolder(sql: Sql, from: string, to: string): Promise<Refusal | undefined> {
  const [moved, displaced] = [await workspaceOfFolder(sql, from), await workspaceOfFolder(sql, to)]
  if (!moved)
    return displaced
      ? undefined
      : refuse('not_found', `No Workspace has the folder ${from}, so check --moved-from.`)
  await sql`update workspaces set folder = null where folder = ${to}`
  await sql`update workspaces set folder = ${to} where id = ${moved}`
  return undefined
}

/** For an id that a membership or a runner's token vouches for. */
export async function readWorkspace(sql: Sql, id: string): Promise<Workspace> {
  const [row] = await sql<Record<keyof Workspace, string>>`
    select id, name, epoch, settings from workspaces where id = ${id}`
  if (!row) throw new Error(`There is no Workspace ${id}.`)
  return { ...row, settings: workspaceSettings.parse(JSON.parse(row.settings)) }
}

export async function saveSettings(sql: Sql, id: string, settings: WorkspaceSettings): Promise<void> {
  await sql`update workspaces set settings = ${JSON.stringify(settings)} where id = ${id}`
}

export async function renameWorkspace(sql: Sql, id: string, name: string): Promise<void> {
  await sql`update workspaces set name = ${name} where id = ${id}`
}
