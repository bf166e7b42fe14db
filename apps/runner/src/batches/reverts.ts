import { randomId } from '@wireroom/graph'
import { type Reverted, revertBatch } from '@wireroom/protocol'
import {
  isRefusal,
  operation,
  type Person,
  type Plan,
  planBatch,
  type Refusal,
  refuse,
} from '@wireroom/rules'
import type { Workspace } from '../workspace/workspace.ts'
import type { Batches } from './batches.ts'
import { type Facts, factsOf, reversalOf, type Touched, touchedBy } from './reversal.ts'

const batchesKept = 1000
const forgotten = refuse(
  'not_found',
  "That batch is unknown. Only agents' latest 1,000 batches can be reverted.",
)

/** Remembers what agents' batches changed, so that a person can take one back. */
export class Reverts {
  constructor(
    private readonly workspace: Workspace,
    private readonly batches: Pick<Batches, 'apply'>,
  ) {
    workspace.store.migrate('reverts', [
      'CREATE TABLE reverts (sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, facts TEXT NOT NULL) STRICT',
    ])
    workspace.people.router.call(revertBatch, ({ batch }, { person }) => this.#revert(batch, person))
  }

  /** Call it before the plan is applied, and what it returns right after. That gives the batch's id. */
  prepare(ops: unknown[], { changes, result }: Plan): (() => string) | undefined {
    if (changes.length === 0) return undefined
    const { graph, store } = this.workspace
    const created = result.nodes.map(({ id }) => id).filter((id) => !graph.node(id))
    const touched = touchedBy(operation.array().parse(ops), created, result.refs)
    const before = factsOf(graph, touched)
    return store.db.transaction(() => {
      const id = randomId()
      const facts = JSON.stringify([touched, before, factsOf(graph, touched)])
      const { lastInsertRowid } = store.db
        .prepare('INSERT INTO reverts (id, facts) VALUES (?, ?)')
        .run(id, facts)
      store.db.prepare('DELETE FROM reverts WHERE sequence <= ?').run(Number(lastInsertRowid) - batchesKept)
      return id
    })
  }

  async #revert(batch: string, person: Person): Promise<Reverted | Refusal> {
    const { graph, store, replica, sources } = this.workspace
    const stored = store.db
      .prepare<[string], string>('SELECT facts FROM reverts WHERE id = ?')
      .pluck()
      .get(batch)
    if (stored === undefined) return forgotten
    const away = await replica.barrier()
    if (away) return away
    const { steps, kept } = reversalOf(graph, ...(JSON.parse(stored) as [Touched, Facts, Facts]))

    // A step that the rules now refuse is left out, and the rest still go as one batch.
    while (steps.length > 0) {
      const ops = steps.flatMap((step) => step.ops)
      const plan = planBatch(graph, person, ops, { sources })
      if (plan.ok) {
        const applied = await this.batches.apply(person, { ops })
        if (isRefusal(applied)) return applied
        break
      }
      const refused = steps.find((step) => step.ops.some((op) => op === ops[plan.about.op ?? -1]))
      if (!refused) return plan
      steps.splice(steps.indexOf(refused), 1)
      kept.push(`${refused.what} stays: ${plan.message}`)
    }
    return { undone: steps.map(({ what }) => what), kept }
  }
}
