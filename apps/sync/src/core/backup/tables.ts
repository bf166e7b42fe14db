// What a SQLite file says of its own schema, so that backups need no list of tables to be kept up to date.
import Sqlite from 'better-sqlite3'

export interface Table {
  name: string
  columns: string[]
}

/** Each comes after those that it refers to. */
export function tablesOf(file: Sqlite.Database): Table[] {
  const names = (sql: string, ...values: string[]) =>
    file
      .prepare<string[], string>(sql)
      .pluck()
      .all(...values)
  const seen = new Set<string>()
  function withParents(name: string): Table[] {
    if (seen.has(name)) return []
    seen.add(name)
    return [
      ...names('select "table" from pragma_foreign_key_list(?)', name).flatMap(withParents),
      { name, columns: names('select name from pragma_table_info(?)', name) },
    ]
  }
  const own = "select name from sqlite_schema where type = 'table' and name not glob 'sqlite_*'"
  return names(own).flatMap(withParents)
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

export async function withSqlite<Result>(
  path: string,
  options: Sqlite.Options,
  work: (file: Sqlite.Database) => Result | Promise<Result>,
): Promise<Result> {
  const file = new Sqlite(path, options)
  try {
    return await work(file)
  } finally {
    file.close()
  }
}
