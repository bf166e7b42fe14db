import Database from 'better-sqlite3'

/** A reason not to start, as one sentence that says what to do. */
export class CannotStart extends Error {}

/** The runner's SQLite. Each feature owns its tables, and versions them with `migrate`. */
export class Store {
  readonly db: Database.Database

  /** With `NORMAL`, a commit survives the process being killed, but not the machine losing power. */
  constructor(path: string, synchronous: 'FULL' | 'NORMAL' = 'FULL', journal: 'WAL' | 'DELETE' = 'WAL') {
    this.db = new Database(path)
    this.db.pragma(`journal_mode = ${journal}`)
    this.db.pragma(`synchronous = ${synchronous}`)
    this.db.exec(
      'CREATE TABLE IF NOT EXISTS schemas (feature TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT',
    )
    this.migrate('facts', ['CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT'])
  }

  /** Runs the steps that this file has not seen. A released step never changes: add another. */
  migrate(feature: string, steps: readonly string[]): void {
    const read = this.db.prepare<[string], number>('SELECT version FROM schemas WHERE feature = ?').pluck()
    const version = read.get(feature) ?? 0
    if (version > steps.length) {
      throw new CannotStart(`${this.db.name} was written by a newer Wireroom. Upgrade Wireroom to open it.`)
    }
    if (version === steps.length) return
    this.db.transaction(() => {
      for (const step of steps.slice(version)) this.db.exec(step)
      this.db.prepare('REPLACE INTO schemas VALUES (?, ?)').run(feature, steps.length)
    })()
  }

  /** A single remembered value, such as the endpoint's port. */
  fact(name: string): string | undefined {
    return this.db.prepare<[string], string>('SELECT value FROM facts WHERE name = ?').pluck().get(name)
  }

  setFact(name: string, value: string): void {
    if (this.fact(name) !== value) this.db.prepare('REPLACE INTO facts VALUES (?, ?)').run(name, value)
  }
}
