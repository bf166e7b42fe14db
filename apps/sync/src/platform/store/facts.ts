import { randomId } from '@wireroom/graph'
import type { Sql } from './database.ts'

/** An id that is drawn once for each database: the server's own, or that of the person who started it. */
export async function lastingId(sql: Sql, name: 'server' | 'founder'): Promise<string> {
  const fresh = randomId()
  await sql`insert into facts (name, value) values (${name}, ${fresh}) on conflict do nothing`
  const [fact] = await sql<{ value: string }>`select value from facts where name = ${name}`
  return fact?.value ?? fresh
}
