import type { NodeId } from '@wireroom/graph'
import type { Store } from '../store/store.ts'

/** What outlives the runner: which Nodes a person stopped, and what their screens showed. */
export class SessionRecords {
  readonly #db: Store['db']

  constructor(store: Store) {
    store.migrate('sessions', [
      'CREATE TABLE stopped_sessions (node TEXT PRIMARY KEY) STRICT',
      'CREATE TABLE scrollback (node TEXT PRIMARY KEY, history TEXT NOT NULL) STRICT',
    ])
    this.#db = store.db
  }

  isStopped(node: NodeId): boolean {
    return this.#db.prepare('SELECT 1 FROM stopped_sessions WHERE node = ?').get(node) !== undefined
  }

  setStopped(node: NodeId, stopped: boolean): void {
    const sql = stopped
      ? 'REPLACE INTO stopped_sessions VALUES (?)'
      : 'DELETE FROM stopped_sessions WHERE node = ?'
    this.#db.prepare(sql).run(node)
  }

  history(node: NodeId): string | undefined {
    return this.#db
      .prepare<[NodeId], string>('SELECT history FROM scrollback WHERE node = ?')
      .pluck()
      .get(node)
  }

  setHistory(node: NodeId, history: string): void {
    this.#db.prepare('REPLACE INTO scrollback VALUES (?, ?)').run(node, history)
  }

  nodes(): NodeId[] {
    const sql = 'SELECT node FROM stopped_sessions UNION SELECT node FROM scrollback'
    return this.#db.prepare<[], NodeId>(sql).pluck().all()
  }

  forget(node: NodeId): void {
    this.setStopped(node, false)
    this.#db.prepare('DELETE FROM scrollback WHERE node = ?').run(node)
  }
}
