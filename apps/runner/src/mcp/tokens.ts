import { createHash, randomBytes } from 'node:crypto'
import type { NodeId } from '@wireroom/graph'
import type { Store } from '../store/store.ts'

const hashOf = (token: string) => createHash('sha256').update(token).digest('base64url')

/** One token for each agent, good for the runner's loopback endpoint alone, and stored hashed. */
export class AgentTokens {
  readonly #find
  readonly #put
  readonly #remove

  constructor(store: Store) {
    store.migrate('agent_tokens', [
      'CREATE TABLE agent_tokens (agent TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE) STRICT',
    ])
    this.#find = store.db.prepare<[string], NodeId>('SELECT agent FROM agent_tokens WHERE hash = ?').pluck()
    this.#put = store.db.prepare('REPLACE INTO agent_tokens VALUES (?, ?)')
    this.#remove = store.db.prepare('DELETE FROM agent_tokens WHERE agent = ?')
  }

  /** Revokes the agent's last token. */
  issue(agent: NodeId): string {
    const token = `wra_${randomBytes(32).toString('base64url')}`
    this.#put.run(agent, hashOf(token))
    return token
  }

  revoke(agent: NodeId): void {
    this.#remove.run(agent)
  }

  agentOf(token: string): NodeId | undefined {
    return this.#find.get(hashOf(token))
  }
}
