import { randomId } from '@wireroom/graph'
import type { IssuedToken, RunnerState } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import { instant, type Sql } from '../../platform/store/database.ts'
import { hashOf, newSecret } from './secrets.ts'

export interface RunnerIdentity {
  type: 'runner'
  id: string
  workspace: string
}

export type RemovedRunner = Pick<RunnerState, 'id' | 'name'>

export const mostRunners = 100

/** A runner of the same name keeps its id, and its earlier token stops working. */
export async function issueRunnerToken(sql: Sql, workspace: string, name: string): Promise<string> {
  const { secret, hash } = newSecret('runner')
  await sql`
    insert into runners (id, hash, workspace, name, created_at)
    values (${randomId()}, ${hash}, ${workspace}, ${name}, ${instant()})
    on conflict (workspace, name) do update set hash = excluded.hash`
  return secret
}

/** A name that is taken is refused, or a slip of the hand would cut off a runner at work. */
export async function addRunner(
  sql: Sql,
  workspace: string,
  name: string,
  addedBy: string,
): Promise<IssuedToken | Refusal> {
  if ((await runnersOf(sql, workspace)).length >= mostRunners) {
    return refuse('too_large', `A Workspace has ${mostRunners} runners at most. Remove one first.`)
  }
  const [id, { secret, hash }] = [randomId(), newSecret('runner')]
  const [added] = await sql<object>`
    insert into runners (id, hash, workspace, name, created_at, added_by)
    values (${id}, ${hash}, ${workspace}, ${name}, ${instant()}, ${addedBy})
    on conflict (workspace, name) do nothing returning id`
  if (added) return { id, token: secret }
  return refuse('conflict', `There is already a runner named "${name}". Remove it, or choose another name.`)
}

export async function removeRunner(
  sql: Sql,
  workspace: string,
  id: string,
): Promise<RemovedRunner | Refusal> {
  const [removed] = await sql<RemovedRunner>`
    delete from runners where workspace = ${workspace} and id = ${id} returning id, name`
  return removed ?? refuse('not_found', 'This Workspace has no such runner.')
}

/**
 * With a runner's token one can take that runner's place, and receive all that people type and each secret that
 * they set. So it must not outlast the machine access of the person who was shown it.
 */
export function removeUntrustedRunners(sql: Sql, workspace: string): Promise<RemovedRunner[]> {
  return sql`
    delete from runners where workspace = ${workspace} and added_by is not null and added_by not in (
      select person from members where workspace = ${workspace} and machine_access = 1)
    returning id, name`
}

export function runnersOf(sql: Sql, workspace: string): Promise<Omit<RunnerState, 'connected'>[]> {
  return sql`
    select id, name, folder, version, seen_at as "lastSeenAt" from runners
    where workspace = ${workspace} order by created_at, id`
}

/** Notes that a runner is there now, with whatever it says of itself. */
export async function sightRunner(
  sql: Sql,
  id: string,
  { folder, version }: { folder?: string; version?: string } = {},
): Promise<void> {
  await sql`
    update runners set seen_at = ${instant()},
      folder = coalesce(${folder ?? null}, folder), version = coalesce(${version ?? null}, version)
    where id = ${id}`
}

export async function runnerOfToken(sql: Sql, token: string): Promise<RunnerIdentity | undefined> {
  const [runner] = await sql<RunnerIdentity>`
    select 'runner' as type, id, workspace from runners where hash = ${hashOf(token)}`
  return runner
}
