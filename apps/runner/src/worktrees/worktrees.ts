import { EventEmitter } from 'node:events'
import { type FSWatcher, mkdirSync, watch } from 'node:fs'
import { Turns, type Worktree } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { currentBranch } from '../kinds/git/git.ts'
import { findHook } from '../kinds/git/hooks.ts'
import type { Sandbox } from '../sandbox/sandbox.ts'
import { Board } from '../workspace/board.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { addCheckout, type Checkout, gitFolderOf, removeCheckout } from './checkouts.ts'
import { type Recipe, Recipes } from './recipes.ts'
import { runSetup } from './setup.ts'

/** The sandbox in which a worktree is set up, if it must be in one. */
type Confine = (recipe: Recipe) => Promise<Sandbox | Refusal | undefined>

type Wishes = Pick<Recipe, 'base' | 'setup' | 'restricted'>

/** The Workspace's named git worktrees. */
export class Worktrees extends EventEmitter<{ change: [name: string] }> {
  readonly board = new Board<Worktree>()
  readonly #recipes: Recipes
  readonly #turns = new Turns()
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #failedInSandbox = new Set<string>()
  readonly #stopping = new AbortController()

  constructor(
    private readonly workspace: Pick<Workspace, 'project' | 'checkoutOf' | 'store' | 'onStop'>,
    private readonly confine?: Confine,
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
  async create(name: string, wishes: Wishes = {}): Promise<Refusal | undefined> {
    const refusal = await this.#turns.take(name, async () => {
      if (this.#recipes.get(name)) return refuse('conflict', `There is already a worktree "${name}".`)
      const refusal = await this.#make(name, wishes)
      if (refusal) this.#publish(name, undefined)
      return refusal
    })
    if (!refusal) void this.#turns.take(name, () => this.#setUp(name))
    return refusal
  }

  /** Sandboxes have been lent what the project needs, for lack of which a set-up may just have failed. */
  setUpAgain(): void {
    for (const name of this.#failedInSandbox) {
      void this.#turns.take(name, async () => {
        const recipe = this.#recipes.get(name)
        if (!this.#failedInSandbox.delete(name) || !recipe) return
        this.#recipes.save({ ...recipe, pending: true })
        await this.#look(name)
        await this.#setUp(name)
      })
    }
  }

  remove(name: string): Promise<{ keptBranch?: string } | Refusal> {
    return this.#turns.take(name, async () => {
      const outcome = await this.#inRepository(() => removeCheckout(this.#checkout(name)))
      if (isRefusal(outcome)) return outcome
      this.#recipes.forget(name)
      this.#failedInSandbox.delete(name)
      this.#watchers.get(name)?.close()
      this.#publish(name, undefined)
      return outcome
    })
  }

  async #make(name: string, asked?: Wishes): Promise<Refusal | undefined> {
    const checkout = this.#checkout(name)
    const known = this.#recipes.get(name)
    const exists = await gitFolderOf(checkout)
    if (known && exists) return undefined

    const { project } = this.workspace
    const { base = await currentBranch(project), setup, restricted } = asked ?? known ?? {}
    this.#publish(name, { name, state: 'preparing', base })
    const refusal = exists ? undefined : await this.#inRepository(() => addCheckout(checkout, base))
    if (refusal) {
      const problem = `The worktree "${name}" could not be made. ${refusal.message}`
      this.#publish(name, { name, state: 'failed', base, problem })
      return refuse(refusal.code, problem)
    }
    const pending = setup !== undefined || (await findHook(checkout.root, 'post-checkout')) !== undefined
    this.#recipes.save({ name, base, setup, restricted, pending })
    await this.#look(name)
    return undefined
  }

  /** A failure is shown and blocks nothing, since mending it takes a Terminal in that very worktree. */
  async #setUp(name: string): Promise<Refusal | undefined> {
    const recipe = this.#recipes.get(name)
    if (!recipe?.pending) return
    const sandbox = await this.confine?.(recipe)
    if (isRefusal(sandbox)) {
      this.#publish(name, { name, base: recipe.base, state: 'failed', problem: sandbox.message })
      return sandbox
    }
    const { signal } = this.#stopping
    const place = { checkout: this.#checkout(name), folder: this.#projectIn(name) }
    const problem = await runSetup(recipe.setup, place, sandbox, signal)
    if (signal.aborted) return
    if (problem && sandbox) this.#failedInSandbox.add(name)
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
