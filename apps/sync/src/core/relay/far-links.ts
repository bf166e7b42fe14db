import type { Cluster, Standing } from '../../platform/cluster/cluster.ts'
import { type Link, peerOn, runnerOffline } from './link.ts'
import type { Tunnel, Tunnels } from './tunnels.ts'

/** How long a tunnel outlasts its last use, so that a run of HTTP calls shares one. */
const lingerMs = 30_000

interface Route {
  users: number
  usedAt: number
  following: AbortController
  dialled?: { term: number; tunnel: Tunnel; outcome: Promise<void> }
  link?: Link
}

/** Keeps a tunnel to each runner that is wanted here and linked to another server. One that closes is redialled. */
export class FarLinks {
  readonly #routes = new Map<string, Route>()

  constructor(
    private readonly cluster: Cluster,
    private readonly tunnels: Tunnels,
    private readonly onChange: (workspace: string) => void,
  ) {
    cluster.everyRound(() => this.#sweep())
  }

  ready(workspace: string): Link | undefined {
    return this.#routes.get(workspace)?.link
  }

  /** Keeps the way to the runner until the function that it returns is called. */
  hold(workspace: string): () => void {
    const route = this.#routeTo(workspace)
    route.users++
    return () => void route.users--
  }

  /** Resolves once `ready` is true to the store: the runner has been reached, or cannot be. Never rejects. */
  async reach(workspace: string): Promise<void> {
    const route = this.#routeTo(workspace)
    if (route.link) return
    await this.cluster.refresh(workspace)
    await route.dialled?.outcome
  }

  #routeTo(workspace: string): Route {
    const route = this.#routes.get(workspace) ?? { users: 0, usedAt: 0, following: new AbortController() }
    if (!this.#routes.has(workspace)) {
      this.#routes.set(workspace, route)
      const steer = (standing: Standing) => this.#steer(workspace, route, standing)
      this.cluster.follow(workspace, steer, route.following.signal)
    }
    route.usedAt = Date.now()
    return route
  }

  #steer(workspace: string, route: Route, { term, runner, server }: Standing): void {
    // A lease that has merely run out closes nothing: after an outage of the store, they all have.
    if (route.dialled && route.dialled.term < term) route.dialled.tunnel.close()
    if (route.dialled || !runner || !server || server === this.cluster.server) return

    const tunnel = this.tunnels.dial(server, workspace)
    const peer = peerOn(tunnel, (_, responder) => responder.end(runnerOffline))
    let settle = () => {}
    const outcome = new Promise<void>((resolve) => {
      settle = resolve
    })
    const become = (link: Link | undefined) => {
      const hasChanged = route.link !== link
      route.link = link
      settle()
      if (hasChanged) this.onChange(workspace)
    }
    route.dialled = { term, tunnel, outcome }
    tunnel.onAnswer(() => become({ runner, peer }))
    tunnel.onClose(() => {
      route.dialled = undefined
      become(undefined)
    })
  }

  #sweep(): void {
    for (const [workspace, route] of this.#routes) {
      if (route.users > 0 || Date.now() - route.usedAt < lingerMs) continue
      this.#routes.delete(workspace)
      route.following.abort()
      route.dialled?.tunnel.close()
    }
  }
}
