import { EventEmitter } from 'node:events'
import { type FSWatcher, mkdirSync, watch } from 'node:fs'
import { Turns, type Worktree } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { currentBranch, gitEnvironment } from '../kinds/git/git.ts'
import type { Sandbox } from '../sandbox/sandbox.ts'
import { userShell } from '../sessions/environment.ts'
import { runProgram } from '../sessions/program.ts'
import { Board } from '../workspace/board.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { addCheckout, type Checkout, gitFolderOf, removeCheckout } from './checkouts.ts'
import { Recipes } from './recipes.ts'

const setupSeconds = 15 * 60

/** The sandbox of the Nodes that work in a worktree, if any of them has one. */
interface Confinement {
  isWanted(name: string): boolean
  open(name: string, root: string): Promise<Sandbox | Refusal | undefined>
}

/** The Workspace's named git worktrees. */
export class Worktrees extends EventEmitter<{ change: [name: string] }> {
  readonly board = new Board<Worktree>()
  readonly #recipes: Recipes
  readonly #turns = new Turns()
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #stopping = new AbortController()

  constructor(
    private readonly workspace: Pick<Workspace, 'project' | 'checkoutOf' | 'store' | 'onStop'>,
    private readonly confinement?: Confinement,
  ) {
    super()
    this.#recipes = new Recipes(workspace.store)
    for (const { name } of this.#recipes.all()) void this.#turns.take(name, () => this.#look(name))
    workspace.onStop(() => {
      this.#stopping.abort()
      for (const watcher of this.#watchers.values()) watcher.close()
    })
  }

  /**
   * Where a Node works: the project folder, or its counterpart in the named worktree. One that does not exist,
   * or no longer does, is made and set up first.
   */
  async folderOf(name: string | undefined): Promise<string | Refusal> {
    const { project } = this.workspace
    if (name === undefined) return project
    const refusal = await this.#turns.take(name, async () => (await this.#make(name)) ?? this.#setUp(name))
    return refusal ?? this.#projectIn(name)
  }

  /** Like `folderOf`, for what needs only the files, and so does not wait for a set-up command. */
  async checkedOut(name: string | undefined): Promise<string | Refusal> {
    if (name === undefined || !this.#recipes.get(name)?.pending) return this.folderOf(name)
    return this.#projectIn(name)
  }

  /** The whole of the named worktree's folder, or the project folder. */
  rootOf(name: string | undefined): string {
    return this.workspace.checkoutOf(name).root
  }

  /** Resolves once the folder exists, while its set-up goes on. */
  async create(name: string, base?: string, setup?: string): Promise<Refusal | undefined> {
    const refusal = await this.#turns.take(name, async () => {
      if (this.#recipes.get(name)) return refuse('conflict', `There is already a worktree "${name}".`)
      const refusal = await this.#make(name, { base, setup })
      if (refusal) this.#publish(name, undefined)
      return refusal
    })
    if (!refusal) void this.#turns.take(name, () => this.#setUp(name))
    return refusal
  }

  remove(name: string): Promise<{ keptBranch?: string } | Refusal> {
    return this.#turns.take(name, async () => {
      const outcome = await this.#inRepository(() => removeCheckout(this.#checkout(name)))
      if (isRefusal(outcome)) return outcome
      this.#recipes.forget(name)
      this.#watchers.get(name)?.close()
      this.#publish(name, undefined)
      return outcome
    })
  }

  async #make(name: string, asked?: { base?: string; setup?: string }): Promise<Refusal | undefined> {
    const checkout = this.#checkout(name)
    const known = this.#recipes.get(name)
    const exists = await gitFolderOf(checkout)
    if (known && exists) return undefined

    const { project } = this.workspace
    const { base = await currentBranch(project), setup } = asked ?? known ?? {}
    this.#publish(name, { name, state: 'preparing', base })
    const add = () => addCheckout(checkout, base, { hooks: !this.confinement?.isWanted(name) })
    const refusal = exists ? undefined : await this.#inRepository(add)
    if (refusal) {
      const problem = `The worktree "${name}" could not be made. ${refusal.message}`
      this.#publish(name, { name, state: 'failed', base, problem })
      return refuse(refusal.code, problem)
    }
    this.#recipes.save({ name, base, setup, pending: setup !== undefined })
    await this.#look(name)
    return undefined
  }

  /** A failure is shown and blocks nothing, since mending it takes a Terminal in that very worktree. */
  async #setUp(name: string): Promise<Refusal | undefined> {
    const recipe = this.#recipes.get(name)
    if (!recipe?.pending) return
    const env = { ...(await gitEnvironment()), WIREROOM_PROJECT: this.workspace.project }
    const sandbox = await this.confinement?.open(name, this.rootOf(name))
    if (isRefusal(sandbox)) {
      this.#publish(name, { name, base: recipe.base, state: 'failed', problem: sandbox.message })
      return sandbox
    }
    const plain = {
      program: userShell(env),
      args: ['-c', recipe.setup ?? ''],
      cwd: this.#projectIn(name),
      env,
    }
    const command = sandbox?.wrap(plain) ?? plain
    const { how, code, errors } = await runProgram(command.program, command.args, {
      ...command,
      mergeOutput: true,
      seconds: setupSeconds,
      signal: this.#stopping.signal,
    })
    if (how === 'cancelled') return
    const ending =
      how === 'late' ? `was stopped after ${setupSeconds / 60} minutes` : `failed with code ${code}`
    const problem = code === 0 ? undefined : `The set-up command ${ending}.\n${errors.slice(-1000)}`.trim()
    this.#recipes.save({ ...recipe, pending: false, problem })
    await this.#look(name)
  }

  /** Publishes the worktree as it is on disk, and again when its HEAD moves. */
  async #look(name: string): Promise<void> {
    const checkout = this.#checkout(name)
    const gitFolder = await gitFolderOf(checkout)
    this.#watchers.get(name)?.close()
    const recipe = this.#recipes.get(name)
    if (!recipe || this.#stopping.signal.aborted) return
    const { base, pending, problem } = recipe
    if (!gitFolder) {
      const problem = 'Its folder has gone. It is made again when a Node needs it.'
      return this.#publish(name, { name, base, state: 'failed', problem })
    }
    const watcher = watch(gitFolder, (_, file) => {
      if (file === 'HEAD') void this.#turns.take(name, () => this.#look(name))
    })
    this.#watchers.set(
      name,
      watcher.on('error', () => watcher.close()),
    )
    const state = pending ? 'preparing' : problem ? 'setup-failed' : 'ready'
    this.#publish(name, { name, base, state, problem, branch: await currentBranch(checkout.root) })
  }

  #publish(name: string, worktree: Worktree | undefined): void {
    this.board.set(name, worktree)
    this.emit('change', name)
  }

  /** git fails on a worktree that another command has only half made, so they are made one at a time. */
  #inRepository<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns.take('/', work)
  }

  #checkout(name: string): Checkout {
    return { name, project: this.workspace.project, root: this.rootOf(name) }
  }

  /** The base may not have the project's folder yet. */
  #projectIn(name: string): string {
    const { folder } = this.workspace.checkoutOf(name)
    mkdirSync(folder, { recursive: true })
    return folder
  }
}
