import { join } from 'node:path'
import type { Refusal } from '@wireroom/rules'
import type { Database } from './database.ts'
import { openSqlite } from './sqlite.ts'

/** PostgreSQL if there is a `database` URL, and otherwise SQLite in the data folder. Either is migrated. */
export async function openStore(where: { data: string; database?: string }): Promise<Database | Refusal> {
  if (where.database === undefined) return openSqlite(join(where.data, 'sync.db'))
  // Loaded only here, so that a server on SQLite never holds the driver in memory.
  const { openPostgres } = await import('./postgres.ts')
  return openPostgres(where.database)
}
