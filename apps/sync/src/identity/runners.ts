import { randomId } from '@wireroom/graph'
import { instant, type Sql } from '../store/database.ts'
import { hashOf, newSecret } from './secrets.ts'

export interface RunnerIdentity {
  type: 'runner'
  id: string
  workspace: string
}

/** A runner of the same name keeps its id, and its earlier token stops working. */
export async function issueRunnerToken(sql: Sql, workspace: string, name: string): Promise<string> {
  const { secret, hash } = newSecret('runner')
  await sql`
    insert into runners (id, hash, workspace, name, created_at)
    values (${randomId()}, ${hash}, ${workspace}, ${name}, ${instant()})
    on conflict (workspace, name) do update set hash = excluded.hash`
  return secret
}

export async function runnerOfToken(sql: Sql, token: string): Promise<RunnerIdentity | undefined> {
  const [runner] = await sql<RunnerIdentity>`
    select 'runner' as type, id, workspace from runners where hash = ${hashOf(token)}`
  return runner
}
