// The open inbox items that have been posted. A runner repeats them all to each server that it links to.
import type { Database } from '../../platform/store/database.ts'

/** Records the `fresh` items, forgets those that are no longer `open`, and says which nobody had posted. */
export function claimItems(
  database: Database,
  workspace: string,
  fresh: string[],
  open: Set<string>,
): Promise<Set<string>> {
  return database.transaction(
    async (sql) => {
      const rows = await sql<{ item: string }>`select item from announcements where workspace = ${workspace}`
      const posted = new Set(rows.map(({ item }) => item))
      for (const item of posted) {
        if (!open.has(item))
          await sql`delete from announcements where workspace = ${workspace} and item = ${item}`
      }
      const claimed = new Set(fresh.filter((item) => !posted.has(item)))
      for (const item of claimed) await sql`insert into announcements values (${workspace}, ${item})`
      return claimed
    },
    { workspace },
  )
}
