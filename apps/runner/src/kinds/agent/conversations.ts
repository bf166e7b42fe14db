import type { NodeId, Provider } from '@wireroom/graph'
import type { Store } from '../../platform/store/store.ts'

/** The conversation that each agent is in, under the id that its CLI resumes it by. */
export class Conversations {
  readonly #get
  readonly #put
  readonly #remove

  constructor(
    store: Store,
    /** Hears that an agent has left the conversation that it was in. */
    private readonly onLeft: (agent: NodeId) => void,
  ) {
    store.migrate('conversations', [
      `CREATE TABLE conversations (
         agent TEXT NOT NULL, provider TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (agent, provider)) STRICT`,
    ])
    const where = 'WHERE agent = ? AND provider = ?'
    this.#get = store.db.prepare<[NodeId, Provider], string>(`SELECT id FROM conversations ${where}`).pluck()
    this.#put = store.db.prepare('REPLACE INTO conversations VALUES (?, ?, ?)')
    this.#remove = store.db.prepare(`DELETE FROM conversations ${where}`)
  }

  get(agent: NodeId, provider: Provider): string | undefined {
    return this.#get.get(agent, provider)
  }

  /** Without an id, the next start begins a new conversation. */
  set(agent: NodeId, provider: Provider, id: string | undefined): void {
    if (id === this.get(agent, provider)) return
    if (id === undefined) {
      this.#remove.run(agent, provider)
      this.onLeft(agent)
    }
    // The id comes from the agent's own processes, and goes onto a command line.
    else if (/^\w[\w-]{0,127}$/.test(id)) this.#put.run(agent, provider, id)
  }
}
