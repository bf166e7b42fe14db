import type { NodeId } from '@wireroom/graph'
import { digestOf } from '../../platform/store/digest.ts'
import type { Store } from '../../platform/store/store.ts'

/** Stands for the digest of a text of which the agent has taken only some pages. */
const partOnly = 'part'

/** Which text each agent last saw in each note, and which agents have written in it. */
export class NoteMemory {
  readonly #get
  readonly #put
  readonly #otherWriter

  constructor(store: Store) {
    store.migrate('notes', [
      `CREATE TABLE note_visits (
         note TEXT NOT NULL, agent TEXT NOT NULL, seen TEXT, wrote INTEGER NOT NULL, PRIMARY KEY (note, agent)) STRICT`,
    ])
    this.#get = store.db.prepare<[NodeId, NodeId], { seen: string | null; wrote: number }>(
      'SELECT seen, wrote FROM note_visits WHERE note = ? AND agent = ?',
    )
    this.#put = store.db.prepare('REPLACE INTO note_visits VALUES (?, ?, ?, ?)')
    this.#otherWriter = store.db.prepare('SELECT 1 FROM note_visits WHERE note = ? AND agent <> ? AND wrote')
  }

  /** `seen` is the whole text, if the agent now knows it. */
  visit(note: NodeId, agent: NodeId, { seen, wrote }: { seen?: string; wrote?: boolean }): void {
    const before = this.#get.get(note, agent) ?? { seen: null, wrote: 0 }
    const after = { seen: seen === undefined ? before.seen : digestOf(seen), wrote: wrote ? 1 : before.wrote }
    if (after.seen !== before.seen || after.wrote !== before.wrote)
      this.#put.run(note, agent, after.seen, after.wrote)
  }

  sawPart(note: NodeId, agent: NodeId): void {
    this.#put.run(note, agent, partOnly, this.#get.get(note, agent)?.wrote ?? 0)
  }

  hasSeenOnlyPart(note: NodeId, agent: NodeId): boolean {
    return this.#get.get(note, agent)?.seen === partOnly
  }

  /** Whether the agent has seen the note, and it has changed since. Undefined if it never saw it. */
  isStale(note: NodeId, agent: NodeId, text: string): boolean | undefined {
    const seen = this.#get.get(note, agent)?.seen
    return seen ? seen !== digestOf(text) : undefined
  }

  hasOtherWriter(note: NodeId, agent: NodeId): boolean {
    return this.#otherWriter.get(note, agent) !== undefined
  }
}
