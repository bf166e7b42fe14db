import type { NodeId } from '@wireroom/graph'
import type { Store } from '../../platform/store/store.ts'

/** What outlives the runner: which Nodes a person stopped, what their screens showed, and where they were. */
export class SessionRecords {
  readonly #db: Store['db']
  /** In memory too, so that a stop holds while the disk is full. */
  readonly #stopped: Set<NodeId>

  constructor(private readonly store: Store) {
    store.migrate('sessions', [
      'CREATE TABLE stopped_sessions (node TEXT PRIMARY KEY) STRICT',
      'CREATE TABLE scrollback (node TEXT PRIMARY KEY, history TEXT NOT NULL) STRICT',
      'CREATE TABLE last_folders (node TEXT PRIMARY KEY, configured TEXT NOT NULL, path TEXT NOT NULL) STRICT',
    ])
    this.#db = store.db
    this.#stopped = new Set(store.db.prepare<[], NodeId>('SELECT node FROM stopped_sessions').pluck().all())
  }

  isStopped(node: NodeId): boolean {
    return this.#stopped.has(node)
  }

  setStopped(node: NodeId, stopped: boolean): void {
    if (stopped) this.#stopped.add(node)
    else this.#stopped.delete(node)
    const sql = stopped
      ? 'REPLACE INTO stopped_sessions VALUES (?)'
      : 'DELETE FROM stopped_sessions WHERE node = ?'
    this.#write(sql, node)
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

  /** As `setHistory`, for when a full disk must not throw. */
  restoreHistory(node: NodeId, history: string): void {
    this.store.eventually(() => this.setHistory(node, history))
  }

  /** Where the session last was, unless the Node has been given another folder since it started. */
  lastFolder(node: NodeId, configured: string): string | undefined {
    const sql = 'SELECT path FROM last_folders WHERE node = ? AND configured = ?'
    return this.#db.prepare<[NodeId, string], string>(sql).pluck().get(node, configured)
  }

  setLastFolder(node: NodeId, configured: string, path: string): void {
    this.#db.prepare('REPLACE INTO last_folders VALUES (?, ?, ?)').run(node, configured, path)
  }

  forgetLastFolder(node: NodeId): void {
    this.#write('DELETE FROM last_folders WHERE node = ?', node)
  }

  nodes(): NodeId[] {
    const sql =
      'SELECT node FROM stopped_sessions UNION SELECT node FROM scrollback UNION SELECT node FROM last_folders'
    return this.#db.prepare<[], NodeId>(sql).pluck().all()
  }

  forget(node: NodeId): void {
    this.setStopped(node, false)
    this.forgetLastFolder(node)
    this.#write('DELETE FROM scrollback WHERE node = ?', node)
  }

  #write(sql: string, node: NodeId): void {
    this.store.eventually(() => this.#db.prepare(sql).run(node))
  }
}
