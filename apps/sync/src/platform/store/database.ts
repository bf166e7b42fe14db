// All that an engine has to provide. Every statement in the server is SQL that SQLite and PostgreSQL share.

export type Value = string | number | Uint8Array | null

/** A template tag. Interpolated values are always parameters, never SQL. */
export type Sql = <Row = never>(text: TemplateStringsArray, ...values: Value[]) => Promise<Row[]>

export interface Database {
  /** Whether other servers may be writing to it too. */
  readonly isShared: boolean
  /** Runs one statement. A write is on disk when it resolves. */
  sql: Sql
  /**
   * All or nothing, and one at a time among all servers, so what `work` has read no other transaction changes.
   * One that keeps to a `scope` may run beside those of other Workspaces, and follows those that this server
   * began before it in its own. `work` must use only the `sql` that it is given, or it waits for itself.
   */
  transaction<Result>(work: (sql: Sql) => Promise<Result>, scope?: { workspace: string }): Promise<Result>
  /** For reading alone: `work` sees the store as it was at one instant. */
  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}

/** Instants are stored as ISO 8601 text, which sorts as time does. */
export function instant(secondsFromNow = 0): string {
  return new Date(Date.now() + secondsFromNow * 1000).toISOString()
}
