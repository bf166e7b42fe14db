import Database from 'better-sqlite3'

/** A reason not to start, as one sentence that says what to do. */
export class CannotStart extends Error {}

const retryMs = 500
/** What a disk that is full, failing or remounted says. Any other error would only come again. */
const diskFault = /^SQLITE_(FULL|IOERR|CANTOPEN|READONLY|BUSY)/

/** The runner's SQLite. Each feature owns its tables, and versions them with `migrate`. */
export class Store {
  readonly db: Database.Database
  /** Hears why a write of `eventually` failed: once for each outage of the disk. */
  onFault = (cause: unknown): void => {
    throw cause
  }
  /**
   * Set while the runner starts after a restore from a backup. The store may then be older or newer than the Canvas,
   * so each feature drops what would act, or grant access.
   */
  isRestored = false
  readonly #waiting: (() => void)[] = []
  #open: { commits: (() => void)[]; rollbacks: (() => void)[] } | undefined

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

  /** One transaction, and one wait for the disk. Inside another, it is part of that one. */
  together<T>(writes: () => T): T {
    if (this.#open) return writes()
    const open = { commits: [] as (() => void)[], rollbacks: [] as (() => void)[] }
    this.#open = open
    let follows = open.rollbacks
    try {
      const result = this.db.transaction(writes)()
      follows = open.commits
      return result
    } finally {
      this.#open = undefined
      for (const step of follows) step()
    }
  }

  /** For what cannot be taken back. Outside `together`, it runs at once. */
  afterCommit(step: () => void): void {
    if (this.#open) this.#open.commits.push(step)
    else step()
  }

  /** Takes back what `together` has changed in memory. The latest runs first. */
  afterRollback(step: () => void): void {
    this.#open?.rollbacks.unshift(step)
  }

  /**
   * Records what has already happened, and so cannot be refused. While the disk fails, such writes wait in
   * order: dropped, they would leave a message "being typed" or an attempt "running" until the next start.
   */
  eventually(writes: () => void): void {
    if (this.#open) writes()
    else if (this.#waiting.push(writes) === 1) this.#flush()
  }

  #flush({ isRetry = false } = {}): void {
    try {
      for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
        this.together(next)
        this.#waiting.shift()
      }
    } catch (error) {
      const isPassing = diskFault.test((error as NodeJS.ErrnoException).code ?? '')
      if (!isPassing) this.#waiting.shift()
      if (this.#waiting.length > 0) setTimeout(() => this.#flush({ isRetry: true }), retryMs).unref()
      if (!isPassing || !isRetry) this.onFault(error)
    }
  }

  /** A single remembered value, such as the endpoint's port. */
  fact(name: string): string | undefined {
    return this.db.prepare<[string], string>('SELECT value FROM facts WHERE name = ?').pluck().get(name)
  }

  setFact(name: string, value: string): void {
    if (this.fact(name) !== value) this.db.prepare('REPLACE INTO facts VALUES (?, ?)').run(name, value)
  }
}
