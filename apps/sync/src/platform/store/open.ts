import { join } from 'node:path'
import { damageOf, goBack } from '@wireroom/node/damage'
import { type Refusal, refuse } from '@wireroom/rules'
import type { Database } from './database.ts'
import { openSqlite } from './sqlite.ts'

/** PostgreSQL if there is a `database` URL, and otherwise SQLite in the data folder. Either is migrated. */
export async function openStore(where: { data: string; database?: string }): Promise<Database | Refusal> {
  if (where.database === undefined) {
    const path = join(where.data, 'sync.db')
    const damage = damageOf(path)
    return damage
      ? refuse(
          'unavailable',
          `${damage} It is left as it is, so repair it or choose another --data. ${goBack}`,
        )
      : openSqlite(path)
  }
  // Loaded only here, so that a server on SQLite never holds the driver in memory.
  const { openPostgres } = await import('./postgres.ts')
  return openPostgres(where.database)
}
