import type { Store } from '../../platform/store/store.ts'
import { keyOf, type Place } from './place.ts'

/** A guarded file as people last left or accepted it. */
export interface Baseline {
  /** Where its path led. */
  real: string
  /** Null if there was no file, or one too large to keep. */
  bytes: Buffer | null
  mode: number | null
  /** Equal for equal content. */
  digest: string
}

/** They are on disk, so that a change made while the runner was down is reported too. */
export class Baselines {
  constructor(private readonly store: Store) {
    store.migrate('baselines', [
      `CREATE TABLE baselines (
         path TEXT PRIMARY KEY, real TEXT NOT NULL, mode INTEGER, digest TEXT NOT NULL, bytes BLOB) STRICT`,
    ])
    // Compared with the project as it is now, they would blame an agent for the time in between.
    if (store.isRestored) store.db.exec('DELETE FROM baselines')
  }

  get(place: Place): Baseline | undefined {
    return this.store.db
      .prepare<[string], Baseline>('SELECT real, mode, digest, bytes FROM baselines WHERE path = ?')
      .get(keyOf(place))
  }

  set(place: Place, baseline: Baseline): void {
    this.store.db
      .prepare('REPLACE INTO baselines VALUES (@path, @real, @mode, @digest, @bytes)')
      .run({ path: keyOf(place), ...baseline })
  }

  keepOnly(keys: string[]): void {
    this.store.db
      .prepare('DELETE FROM baselines WHERE path NOT IN (SELECT value FROM json_each(?))')
      .run(JSON.stringify(keys))
  }
}
