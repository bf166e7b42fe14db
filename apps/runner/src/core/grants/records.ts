import { acrossLives } from '@wireroom/rules'
import { digestOf } from '../../platform/store/digest.ts'
import type { Store } from '../../platform/store/store.ts'

const pastGrantsKept = 20_000

/** Grants in the runner's SQLite, as digests of their terms, which may hold a secret from a command line. */
export class GrantRecords {
  /** The store was written by a version with no grants, in which every editor had the machine. */
  readonly predatesGrants: boolean
  readonly #sql

  constructor(private readonly store: Store) {
    const { db } = store
    const features = db.prepare<[], string>('SELECT feature FROM schemas').pluck().all()
    this.predatesGrants = features.includes('agent_tokens') && !features.includes('grants')
    store.migrate('grants', [
      `CREATE TABLE grants (digest TEXT PRIMARY KEY) STRICT;
       CREATE TABLE past_grants (sequence INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE) STRICT`,
    ])
    this.#sql = {
      all: db.prepare<[], string>('SELECT digest FROM grants').pluck(),
      add: db.prepare('INSERT OR IGNORE INTO grants VALUES (?)'),
      remove: db.prepare('DELETE FROM grants WHERE digest = ?'),
      remember: db.prepare('REPLACE INTO past_grants (digest) VALUES (?)'),
      recall: db.prepare('SELECT 1 FROM past_grants WHERE digest = ?'),
      trim: db.prepare('DELETE FROM past_grants WHERE sequence <= ?'),
    }
  }

  digests(): string[] {
    return this.#sql.all.all()
  }

  update(added: readonly string[], removed: readonly string[]): void {
    if (added.length + removed.length === 0) return
    this.store.eventually(() => {
      for (const digest of removed) this.#sql.remove.run(digest)
      for (const digest of added) this.#sql.add.run(digest)
    })
  }

  /** Notes that these terms were granted, so that an undo can bring them back. */
  remember(granted: readonly string[]): void {
    if (granted.length === 0) return
    this.store.eventually(() => {
      for (const terms of granted) {
        const { lastInsertRowid } = this.#sql.remember.run(digestOf(acrossLives(terms)))
        this.#sql.trim.run(Number(lastInsertRowid) - pastGrantsKept)
      }
    })
  }

  wasOnceGranted(terms: string): boolean {
    return this.#sql.recall.get(digestOf(acrossLives(terms))) !== undefined
  }
}
