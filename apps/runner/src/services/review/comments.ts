import { EventEmitter } from 'node:events'
import type { NodeId } from '@wireroom/graph'
import type { ReviewComment } from '@wireroom/protocol'
import type { Store } from '../../platform/store/store.ts'

/** A comment as it was made: `line` counts in the content whose id is `blob`. */
export type Remark = Omit<ReviewComment, 'outdated'> & { blob: string }

/** People's comments on each agent's changes. They outlast the agent, whose deletion can be undone. */
export class Comments extends EventEmitter<{ change: [agent: NodeId] }> {
  constructor(private readonly store: Store) {
    super()
    this.setMaxListeners(0)
    store.migrate('review', [
      `CREATE TABLE review_comments (id TEXT PRIMARY KEY, agent TEXT NOT NULL, comment TEXT NOT NULL) STRICT;
       CREATE INDEX review_comments_by_agent ON review_comments (agent)`,
    ])
  }

  /** The oldest first. */
  of(agent: NodeId): Remark[] {
    return this.store.db
      .prepare<[string], string>('SELECT comment FROM review_comments WHERE agent = ? ORDER BY rowid')
      .pluck()
      .all(agent)
      .map((comment) => JSON.parse(comment))
  }

  drafts(agent: NodeId): Remark[] {
    return this.of(agent).filter(({ message }) => !message)
  }

  save(agent: NodeId, ...remarks: Remark[]): void {
    const upsert = this.store.db.prepare(
      'INSERT INTO review_comments VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET comment = excluded.comment',
    )
    for (const remark of remarks) upsert.run(remark.id, agent, JSON.stringify(remark))
    this.emit('change', agent)
  }

  delete(agent: NodeId, id: string): void {
    this.store.db.prepare('DELETE FROM review_comments WHERE agent = ? AND id = ?').run(agent, id)
    this.emit('change', agent)
  }

  /** Sent comments show what was asked for, until the next round or the merge. Their message stays. */
  forgetSent(agent: NodeId): void {
    this.store.db
      .prepare("DELETE FROM review_comments WHERE agent = ? AND comment ->> 'message' IS NOT NULL")
      .run(agent)
    this.emit('change', agent)
  }
}
