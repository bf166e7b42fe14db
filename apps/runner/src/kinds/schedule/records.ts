import { EventEmitter } from 'node:events'
import type { NodeId } from '@wireroom/graph'
import type { Attempt } from '@wireroom/protocol'
import type { Store } from '../../platform/store/store.ts'

/** What the runner remembers of a Schedule. Its settings and its target are in the document, and only there. */
export interface Standing {
  /** The time rule that `due` follows from. Absent while the Schedule is paused. */
  rule?: string
  due?: number
  hadTarget?: boolean
  pausedBecause?: string
  /** The latest attempt that failed, until a person has seen it or a later one succeeds. */
  unseenFailure?: number
}

export const attemptsKept = 100

/** Standings and attempts, in the runner's SQLite. `change` is emitted once a write is committed. */
export class ScheduleRecords extends EventEmitter<{ change: [NodeId] }> {
  readonly #standings = new Map<NodeId, Standing>()
  readonly #changed = new Set<NodeId>()
  readonly #sql

  constructor(private readonly store: Store) {
    super()
    this.setMaxListeners(0)
    store.migrate('schedules', [
      `CREATE TABLE schedules (node TEXT PRIMARY KEY, standing TEXT NOT NULL) STRICT;
       CREATE TABLE attempts (id INTEGER PRIMARY KEY AUTOINCREMENT, node TEXT NOT NULL, attempt TEXT NOT NULL) STRICT;
       CREATE INDEX attempts_by_node ON attempts (node, id)`,
    ])
    const { db } = store
    this.#sql = {
      stand: db.prepare('REPLACE INTO schedules VALUES (?, ?)'),
      add: db.prepare('INSERT INTO attempts (node, attempt) VALUES (?, ?)'),
      amend: db.prepare('UPDATE attempts SET attempt = json_patch(attempt, ?) WHERE id = ?'),
      list: db.prepare<[NodeId, number], { id: number; attempt: string }>(
        'SELECT id, attempt FROM attempts WHERE node = ? ORDER BY id DESC LIMIT ?',
      ),
      // An attempt that is still open outlives any number of later ones.
      trim: db.prepare(`DELETE FROM attempts WHERE node = $node AND attempt ->> 'endedAt' IS NOT NULL
        AND id <= (SELECT id FROM attempts WHERE node = $node ORDER BY id DESC LIMIT 1 OFFSET ${attemptsKept})`),
    }
    for (const row of db.prepare<[], { node: NodeId; standing: string }>('SELECT * FROM schedules').all()) {
      this.#standings.set(row.node, JSON.parse(row.standing))
    }
  }

  get standings(): ReadonlyMap<NodeId, Readonly<Standing>> {
    return this.#standings
  }

  stand(node: NodeId, change: Standing): void {
    const before = this.#standings.get(node) ?? {}
    const after = { ...before, ...change }
    if (JSON.stringify(after) !== JSON.stringify(before)) this.#sql.stand.run(node, JSON.stringify(after))
    this.#standings.set(node, after)
    this.store.afterRollback(() => this.#standings.set(node, before))
    this.#announce(node)
  }

  add(node: NodeId, attempt: Omit<Attempt, 'id'>): Attempt {
    const id = Number(this.#sql.add.run(node, JSON.stringify(attempt)).lastInsertRowid)
    this.#sql.trim.run({ node })
    this.#announce(node)
    return { id, ...attempt }
  }

  /** A field that is given as undefined is removed. */
  amend(node: NodeId, id: number, change: Partial<Attempt>): void {
    this.#sql.amend.run(
      JSON.stringify(change, (_, value) => value ?? null),
      id,
    )
    this.#announce(node)
  }

  /** Newest first. */
  attempts(node: NodeId): Attempt[] {
    return this.#sql.list.all(node, attemptsKept).map(({ id, attempt }) => ({ id, ...JSON.parse(attempt) }))
  }

  /** The attempts that have not ended. */
  open(): (Pick<Attempt, 'id' | 'outcome'> & { node: NodeId })[] {
    const sql =
      "SELECT id, node, attempt ->> 'outcome' AS outcome FROM attempts WHERE attempt ->> 'endedAt' IS NULL"
    return this.store.db.prepare<[], Attempt & { node: NodeId }>(sql).all()
  }

  forget(node: NodeId): void {
    this.#standings.delete(node)
    this.store.db.prepare('DELETE FROM schedules WHERE node = ?').run(node)
    this.store.db.prepare('DELETE FROM attempts WHERE node = ?').run(node)
  }

  #announce(node: NodeId): void {
    if (this.#changed.size === 0) {
      queueMicrotask(() => {
        for (const each of this.#changed) if (this.#changed.delete(each)) this.emit('change', each)
      })
    }
    this.#changed.add(node)
  }
}
