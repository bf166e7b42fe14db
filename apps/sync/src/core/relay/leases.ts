import { Chore } from '../../platform/cluster/chore.ts'
import { type Cluster, listOf } from '../../platform/cluster/cluster.ts'
import { logFault } from '../../platform/logging/log.ts'
import type { RunnerIdentity } from '../identity/runners.ts'

/** How long the runner of a server that died is taken to be there. By PostgreSQL's clock, which all share. */
const leaseSeconds = 10
const renewAfterSeconds = 3

export interface Lease {
  workspace: string
  /** Of two links to one Workspace, the one with the higher term stands. */
  term: number
}

/** The store's record of which server each Workspace's runner is linked to. */
export class Leases {
  readonly #held = new Set<Lease>()

  constructor(private readonly cluster: Cluster) {
    cluster.everyRound(new Chore('renewing leases', () => this.#renew()).run)
  }

  /** A runner takes over from its own earlier link. Undefined while another runner holds the lease. */
  async claim({ id, workspace }: RunnerIdentity): Promise<Lease | undefined> {
    const [lease] = await this.cluster.sql<Lease>`
      insert into leases (workspace, runner, server, term, is_ready, expires_at)
      values (${workspace}, ${id}, ${this.cluster.server}, 1, 0, extract(epoch from now()) + ${leaseSeconds})
      on conflict (workspace) do update
        set runner = excluded.runner, server = excluded.server, term = leases.term + 1, is_ready = 0,
          expires_at = excluded.expires_at
        where leases.runner = excluded.runner or leases.expires_at <= extract(epoch from now())
      returning workspace, term`
    if (!lease) return undefined
    this.#held.add(lease)
    this.cluster.announce(workspace)
    return lease
  }

  async markReady({ workspace, term }: Lease): Promise<void> {
    await this.cluster.sql`update leases set is_ready = 1 where workspace = ${workspace} and term = ${term}`
    this.cluster.announce(workspace)
  }

  /** If the store is away, the lease runs out by itself. */
  release(lease: Lease): void {
    const { workspace, term } = lease
    this.#held.delete(lease)
    this.cluster.sql`update leases set expires_at = 0 where workspace = ${workspace} and term = ${term}`.then(
      () => this.cluster.announce(workspace),
      (error) => logFault(error, 'releasing a lease'),
    )
  }

  async #renew(): Promise<void> {
    if (this.#held.size === 0) return
    const workspaces = listOf([...this.#held].map(({ workspace }) => workspace))
    await this.cluster.sql`
      update leases set expires_at = extract(epoch from now()) + ${leaseSeconds}
      where server = ${this.cluster.server} and workspace = any(string_to_array(${workspaces}, ','))
        and expires_at between 1 and extract(epoch from now()) + ${leaseSeconds - renewAfterSeconds}`
  }
}
