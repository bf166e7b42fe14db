import type { Store } from '../../platform/store/store.ts'

/** What it takes to make a worktree again after its folder has gone. */
export interface Recipe {
  name: string
  base?: string
  setup?: string
  /** The one that was made for it. Absent, it is `wireroom/NAME`. */
  branch?: string
  /** Whoever asked for it has no machine access, so its hooks and set-up never run outside a sandbox. */
  restricted?: boolean
  /** It does not have all its files yet. */
  unfinished?: boolean
  /** What could not be put into it. */
  lacks?: string
  /** The set-up command has yet to run to its end. */
  pending: boolean
  /** Why it failed. */
  problem?: string
}

export class Recipes {
  constructor(private readonly store: Store) {
    store.migrate('worktrees', [
      'CREATE TABLE worktrees (name TEXT PRIMARY KEY, recipe TEXT NOT NULL) STRICT',
    ])
  }

  all(): Recipe[] {
    const recipes = this.store.db.prepare<[], string>('SELECT recipe FROM worktrees').pluck().all()
    return recipes.map((recipe) => JSON.parse(recipe))
  }

  get(name: string): Recipe | undefined {
    return this.all().find((recipe) => recipe.name === name)
  }

  save(recipe: Recipe): void {
    this.store.db.prepare('REPLACE INTO worktrees VALUES (?, ?)').run(recipe.name, JSON.stringify(recipe))
  }

  forget(name: string): void {
    this.store.db.prepare('DELETE FROM worktrees WHERE name = ?').run(name)
  }
}
