// For Node alone: whether one of Wireroom's own SQLite files can be trusted.
import { statSync } from 'node:fs'
import Sqlite from 'better-sqlite3'

/** What to do about any damage, as a sentence. */
export const goBack =
  'To go back, give "wireroom restore" a backup. Automatic ones are in the data folder\'s "backups".'

/** A sentence that names the file and its damage, or nothing if it is sound or missing. The file is only read. */
export function damageOf(path: string): string | undefined {
  const size = statSync(path, { throwIfNoEntry: false })?.size
  if (size === undefined) return undefined
  // SQLite would take an empty file for a new database.
  const cause = size === 0 ? 'it is empty' : complaintAbout(path)
  return cause && `${path} is damaged (${cause}).`
}

function complaintAbout(path: string): string | undefined {
  const file = new Sqlite(path, { readonly: true })
  try {
    const verdict = String(file.pragma('quick_check(1)', { simple: true }))
    return verdict === 'ok' ? undefined : verdict.split('\n').at(-1)
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error
    // Any other failure, such as a journal that only a writer can replay, is no sign of damage.
    return /^SQLITE_(CORRUPT|NOTADB)/.test(error.code) ? error.message : undefined
  } finally {
    file.close()
  }
}
