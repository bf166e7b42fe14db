import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { NodeId } from '@wireroom/graph'
import type { SandboxStatus } from '@wireroom/protocol'
import { joined } from '@wireroom/rules'
import { PrivateNetwork } from '../network/private-network.ts'
import { descendantsOf } from '../sessions/processes.ts'
import type { Session } from '../sessions/session.ts'
import { realPathOf } from '../workspace/sources.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Remounter } from './bubblewrap.ts'
import { guardedFor } from './guarded.ts'
import type { Sandbox, SandboxPlan } from './sandbox.ts'

/** A session's sandbox. It keeps the sealed paths read-only as Guardrails come and go and files are replaced. */
export class RunningSandbox {
  readonly #plan: SandboxPlan
  readonly #watchers = new Map<string, FSWatcher>()
  #sealed: string[] = []
  #remounter: Remounter | undefined
  #isSettingUp: boolean

  /** `onStir` is called when `refresh` is due. */
  constructor(
    private readonly workspace: Pick<Workspace, 'graph' | 'checkoutOf'>,
    private readonly node: NodeId,
    readonly session: Session,
    { plan }: Sandbox,
    private readonly onStir: () => void,
  ) {
    this.#plan = plan
    this.#isSettingUp = plan.kernel.remounter !== undefined
    this.#network?.sessions.set(node, session.pid)
    if (this.#isSettingUp) void this.#awaitProgram()
  }

  get gitConfig(): string | undefined {
    return this.#plan.gitConfig
  }

  refresh(): void {
    this.#sealed = this.#plan.sealed().map((path) => realPathOf(path))
    this.#watch(new Set(this.#sealed.map((path) => dirname(path))))
    if (this.#remounter) this.#plan.seals.apply(this.#sealed, this.#remounter)
  }

  /** `wanted` are the terms that a new start would have. Without them, it would have no sandbox. */
  status(wanted: SandboxPlan['terms'] | undefined): SandboxStatus {
    const { seals, checkout, terms } = this.#plan
    const guarded = guardedFor(this.workspace, this.node, checkout).map(
      ({ node, copies }) => [node, seals.layerOf(copies)] as const,
    )
    const open = this.#isSettingUp
      ? []
      : seals.open(this.#sealed).map((path) => relative(checkout.folder, path))
    const outdated = [
      !wanted && 'it is still in the sandbox',
      open.length > 0 && `the kernel does not protect ${joined(open)}`,
      wanted?.isOpen !== terms.isOpen && 'its network changed',
      wanted?.loans !== terms.loans && 'what is lent to it changed',
      this.#network?.holder.isAlive === false && 'its network has ended',
      !this.#plan.kernel.remounter &&
        seals.stale(this.#sealed).length > 0 &&
        'a lifted Guardrail still holds in its sandbox',
    ].find((reason) => reason !== false)
    const ports = this.#network?.ports(this.node) ?? []
    const sources = Object.fromEntries(
      guarded.filter(([, layer]) => layer !== 'restart' || !this.#isSettingUp),
    )
    return { inside: true, sources, outdated, ...(ports.length > 0 && { ports }) }
  }

  close(): void {
    this.#watch(new Set())
    this.#network?.sessions.delete(this.node)
    this.#plan.network.leave(this.#plan.guest)
  }

  get #network(): PrivateNetwork | undefined {
    return this.#plan.network instanceof PrivateNetwork ? this.#plan.network : undefined
  }

  /** The mounts are complete once the sandbox's first process has a child. */
  async #awaitProgram(): Promise<void> {
    for (let waitMs = 20; !this.session.exit; waitMs *= 1.5) {
      await sleep(waitMs)
      const [first, program] = await descendantsOf(this.session.pid)
      if (!first || !program) continue
      this.#remounter = this.#plan.kernel.remounter?.(first.pid)
      this.#isSettingUp = false
      return this.onStir()
    }
  }

  #watch(folders: ReadonlySet<string>): void {
    for (const [folder, watcher] of this.#watchers) {
      if (folders.has(folder)) continue
      watcher.close()
      this.#watchers.delete(folder)
    }
    for (const folder of [...folders].filter((each) => !this.#watchers.has(each))) {
      try {
        const watcher = watch(folder, (event, name) => {
          // The folder itself has gone, and a new one of that name needs a new watch.
          const isGone = name === basename(folder)
          if (isGone && this.#watchers.delete(folder)) watcher.close()
          if (isGone || (event === 'rename' && this.#sealed.includes(`${folder}/${name}`))) this.onStir()
        })
        this.#watchers.set(
          folder,
          watcher.on('error', () => watcher.close()),
        )
      } catch {
        // It does not exist yet, and the next refresh tries again.
      }
    }
  }
}
