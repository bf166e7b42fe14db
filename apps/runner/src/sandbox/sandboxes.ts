import { delimiter, dirname, join, relative, resolve } from 'node:path'
import { type NodeId, pathOf } from '@wireroom/graph'
import type { SandboxStatus } from '@wireroom/protocol'
import { isInside } from '@wireroom/protocol/paths'
import { guardrailsOf, isRefusal, isSandboxed, joined, type Refusal, refuse } from '@wireroom/rules'
import { git } from '../kinds/git/git.ts'
import { childEnvironment, findProgram } from '../sessions/environment.ts'
import type { Session } from '../sessions/session.ts'
import { realPathOf } from '../workspace/sources.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { homeOf, machineMounts, ownCode, programFolders } from './machine.ts'
import { mountRepository } from './repository.ts'
import { Sandbox } from './sandbox.ts'
import { Seals } from './seals.ts'

const reviewMs = 1000

/** Plans the sandbox of each Node that must have one, and publishes how far a running one still holds. */
export class Sandboxes {
  readonly #running = new Map<NodeId, { sandbox: Sandbox | undefined; onChange(): void }>()

  constructor(private readonly workspace: Workspace) {
    let due = false
    workspace.graph.subscribe(({ access }) => {
      if (!access || due) return
      due = true
      queueMicrotask(() => {
        due = false
        for (const id of this.#running.keys()) this.#review(id)
      })
    })
  }

  /**
   * The sandbox for something that is run for these Nodes, in the project or in a worktree's folder. Nothing if
   * none of them is sandboxed.
   */
  async open(nodes: NodeId[], root = this.workspace.project): Promise<Sandbox | Refusal | undefined> {
    const { graph, project, dataFolders, sealed } = this.workspace
    const bound = nodes.filter((id) => isSandboxed(graph, id))
    if (bound.length === 0) return undefined
    const env = await childEnvironment()
    // A sandbox could have put its own `bwrap` in the project.
    const PATH = programFolders(env).filter((folder) => !isInside(realPathOf(folder), project))
    const bubblewrap = findProgram('bwrap', { PATH: PATH.join(delimiter) }, '/')
    if (process.platform !== 'linux') return cannot('It needs Linux. Use a runner there')
    if (!bubblewrap)
      return cannot('bubblewrap is not installed. Run "sudo apt install bubblewrap" on the runner')
    if (isInside(realPathOf(homeOf(env)), project)) {
      return cannot('The project holds the home folder, start-up files and all. Open a narrower folder')
    }

    const mounts = machineMounts(env, dataFolders)
    mounts.add('read', project)
    mounts.add('write', root)
    mounts.add('read', ...ownCode(project))
    const closed = await mountRepository(mounts, root, homeOf(env))
    if (isRefusal(closed)) return closed
    for (const path of [...closed, ...ownCode(project)]) sealed.add(path)

    const prefix = root === project ? '' : await git(project, ['rev-parse', '--show-prefix'])
    if (isRefusal(prefix)) return prefix
    const folders = [...new Set([project, join(root, prefix)].map((folder) => resolve(folder)))]
    const seals = new Seals(mounts, (source) => folders.map((folder) => resolve(folder, source)))
    seals.watch(closed.filter((path) => mounts.accessAt(dirname(path)) === 'write'))
    for (const { path } of bound.flatMap((id) => this.#guardedFor(id))) seals.guard(path)

    const sandbox = new Sandbox(bubblewrap, mounts, seals)
    return (await sandbox.tryOut(env)) ?? sandbox
  }

  /** Keeps the Node's `sandbox` status true until the session ends. `onChange` follows each change of it. */
  follow(id: NodeId, session: Session, sandbox: Sandbox | undefined, onChange: () => void): void {
    this.#running.set(id, { sandbox, onChange })
    const timer = sandbox && setInterval(() => this.#review(id), reviewMs)
    session.once('exit', () => {
      clearInterval(timer)
      this.#running.delete(id)
      this.workspace.statuses.set(id, 'sandbox', undefined)
    })
    this.#review(id)
  }

  #review(id: NodeId): void {
    const { statuses } = this.workspace
    const running = this.#running.get(id)
    const before = statuses.get(id).sandbox
    statuses.set(id, 'sandbox', this.#statusOf(id, running?.sandbox))
    if (statuses.get(id).sandbox !== before) running?.onChange()
  }

  #statusOf(id: NodeId, sandbox: Sandbox | undefined): SandboxStatus | undefined {
    const { graph, project } = this.workspace
    const wanted = isSandboxed(graph, id)
    if (!sandbox)
      return wanted ? { inside: false, sources: {}, outdated: 'it is not in its sandbox yet' } : undefined

    const { seals } = sandbox
    const guarded = this.#guardedFor(id).map((each) => ({ ...each, layer: seals.layerOf(each.path) }))
    const sources = Object.fromEntries(guarded.map(({ node, layer }) => [node, layer]))
    const open = guarded.filter(({ layer }) => layer === 'restart').map(({ path }) => path)
    const replaced = seals.broken().map((path) => (isInside(path, project) ? relative(project, path) : path))
    const outdated = [
      !wanted && 'it is still in the sandbox',
      open.length > 0 && `the kernel does not protect ${joined(new Set(open))}`,
      replaced.length > 0 && `its sandbox lost hold of ${joined(replaced)}`,
      seals.outlasts(guarded.map(({ path }) => path)) && 'a lifted Guardrail still holds in its sandbox',
    ].find((reason) => reason !== false)
    return { inside: true, sources, outdated }
  }

  #guardedFor(id: NodeId): { node: NodeId; path: string }[] {
    return guardrailsOf(this.workspace.graph, id).flatMap(({ node }) => {
      const path = pathOf(node)
      return path === undefined ? [] : { node: node.id, path }
    })
  }
}

const cannot = (cause: string) =>
  refuse('unavailable', `The sandbox could not be set up. ${cause}, or turn the sandbox off.`)
