import { EventEmitter } from 'node:events'
import { type FSWatcher, mkdirSync, watch } from 'node:fs'
import { dirname, join } from 'node:path'
import type { NodeId } from '@wireroom/graph'
import { savedWorkFile, Turns, type Worktree } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { LiveMap } from '../../core/workspace/live-map.ts'
import type { Workspace } from '../../core/workspace/workspace.ts'
import { currentBranch, withGitIn } from '../../platform/git/git.ts'
import { findHook } from '../../platform/git/hooks.ts'
import { digestOf } from '../../platform/store/digest.ts'
import { endProcesses, markVariable } from '../../platform/system/processes.ts'
import type { Sandbox } from '../sandbox/sandbox.ts'
import type { Checkout } from './checkouts.ts'
import { watchForHooks } from './ignored-hooks.ts'
import { findCheckout, makeCheckout, setSavedWorkAside, shareHooks } from './making.ts'
import { type Recipe, Recipes } from './recipes.ts'
import { recordOf, wasCutShort } from './records.ts'
import { type Confined, checkRemoval, refuseForIgnored, removeCheckout } from './removal.ts'
import { runSetup } from './setup.ts'

interface Surroundings {
  /** The sandbox in which a worktree is set up, if it must be in one. */
  confineSetup?(recipe: Recipe): Promise<Sandbox | Refusal | undefined>
  /** The one for a look at what a sandbox may have written there. */
  confineLook?(name: string): Promise<Sandbox | Refusal | undefined>
  /** Why a worktree that never existed is not to be made just because a Node names it. */
  holdBack?(name: string): Refusal | undefined
}

type Wishes = Pick<Recipe, 'base' | 'setup' | 'restricted'>

/** The Workspace's named git worktrees. */
export class Worktrees extends EventEmitter<{ change: [name: string] }> {
  readonly liveMap = new LiveMap<Worktree>()
  /** Where each Node's session last started. It stays there when the Node's settings name another. */
  readonly startedIn = new Map<NodeId, string | undefined>()
  readonly #recipes: Recipes
  readonly #turns = new Turns()
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #failedInSandbox = new Set<string>()
  readonly #stopping = new AbortController()
  #followsHooks = false

  constructor(
    private readonly workspace: Pick<Workspace, 'project' | 'data' | 'checkoutOf' | 'store' | 'onStop'>,
    private readonly surroundings: Surroundings = {},
  ) {
    super()
    this.#recipes = new Recipes(workspace.store)
    for (const recipe of this.#recipes.all()) void this.#turns.take(recipe.name, () => this.#resume(recipe))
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
    if (name === undefined || !this.#recipes.get(name)?.pending || !recordOf(this.rootOf(name)))
      return this.folderOf(name)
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

  remove(
    name: string,
    { deleteIgnored = false, dryRun = false } = {},
  ): Promise<{ keptBranch?: string; ignored?: string[] } | Refusal> {
    const checkout = this.#checkout(name)
    const confined: Confined = async (work) => {
      const sandbox = await this.surroundings.confineLook?.(name)
      return isRefusal(sandbox) ? sandbox : withGitIn(sandbox, work)
    }
    return this.#turns.take(name, async () => {
      const recipe = this.#recipes.get(name)
      await findCheckout(checkout)
      const ignored = recipe?.unfinished ? [] : await checkRemoval(checkout, confined)
      if (isRefusal(ignored)) return ignored
      if (dryRun) return { ignored }
      if (ignored.length > 0 && !deleteIgnored) return refuseForIgnored(name, ignored)
      const outcome = await this.#inRepository(() =>
        removeCheckout(checkout, recipe?.branch ?? `wireroom/${name}`),
      )
      if (isRefusal(outcome)) return outcome
      setSavedWorkAside(this.#savedWorkOf(name), checkout.root)
      this.#recipes.forget(name)
      this.#failedInSandbox.delete(name)
      this.#watchers.get(name)?.close()
      this.#publish(name, undefined)
      return outcome
    })
  }

  /** What a runner that was killed had started for it is ended first, so that nothing runs twice at once. */
  async #resume({ name, pending, unfinished }: Recipe): Promise<void> {
    if (pending || unfinished) await endProcesses(this.#markOf(name))
    const checkout = this.#checkout(name)
    if (!unfinished && (await findCheckout(checkout))) {
      // Somebody has put the folder itself back after a restore.
      setSavedWorkAside(this.#savedWorkOf(name), checkout.root)
      await shareHooks(checkout)
    }
    await this.#look(name)
    if (unfinished) await this.#make(name)
  }

  async #make(name: string, asked?: Wishes): Promise<Refusal | undefined> {
    const checkout = this.#checkout(name)
    const known = this.#recipes.get(name)
    const record = await findCheckout(checkout)
    if (known && record && !known.unfinished) return undefined
    const held = !known && !asked && this.surroundings.holdBack?.(name)
    if (held) return held

    const { base = await currentBranch(checkout.project), setup, restricted } = asked ?? known ?? {}
    let recipe: Recipe = { name, base, setup, restricted, branch: known?.branch, pending: false }
    if (known && !known.branch && !known.unfinished) recipe.branch = `wireroom/${name}`
    this.#publish(name, { name, state: 'preparing', base })
    const isBegun = record !== undefined && known?.unfinished === true
    if (isBegun || !record || wasCutShort(record)) {
      const onBranch = (branch: string | undefined) => {
        recipe = { ...recipe, branch }
        this.#recipes.save({ ...recipe, unfinished: true })
      }
      onBranch(recipe.branch)
      const making = { ...this.#running(name), savedWork: this.#savedWorkOf(name), isBegun, onBranch }
      const lacks = await this.#inRepository(() => makeCheckout(checkout, recipe, making))
      if (making.signal.aborted) return refuse('unavailable', 'The runner is stopping.')
      if (isRefusal(lacks)) {
        if (known) this.#recipes.save(known)
        else this.#recipes.forget(name)
        const problem = `The worktree "${name}" could not be made. ${lacks.message}`
        this.#publish(name, { name, state: 'failed', base, problem })
        return refuse(lacks.code, problem)
      }
      recipe.lacks = lacks.join('\n') || undefined
    }
    const pending = setup !== undefined || (await findHook(checkout.root, 'post-checkout')) !== undefined
    this.#recipes.save({ ...recipe, pending })
    await this.#look(name)
    return undefined
  }

  /** A failure is shown and blocks nothing, since mending it takes a Terminal in that very worktree. */
  async #setUp(name: string): Promise<Refusal | undefined> {
    const recipe = this.#recipes.get(name)
    if (!recipe?.pending) return
    const sandbox = await this.surroundings.confineSetup?.(recipe)
    if (isRefusal(sandbox)) {
      this.#publish(name, { name, base: recipe.base, state: 'failed', problem: sandbox.message })
      return sandbox
    }
    const running = this.#running(name)
    const place = { checkout: this.#checkout(name), folder: this.#projectIn(name) }
    const problem = await runSetup(recipe.setup, place, sandbox, running)
    if (running.signal.aborted) return
    if (problem && sandbox) this.#failedInSandbox.add(name)
    this.#recipes.save({ ...recipe, pending: false, problem })
    await this.#look(name)
  }

  /** Publishes the worktree as it is on disk, and again when its HEAD moves. */
  async #look(name: string): Promise<void> {
    const checkout = this.#checkout(name)
    const gitFolder = await findCheckout(checkout)
    this.#watchers.get(name)?.close()
    const recipe = this.#recipes.get(name)
    if (!recipe || this.#stopping.signal.aborted) return
    const { base, pending, unfinished } = recipe
    if (unfinished) return this.#publish(name, { name, base, state: 'preparing' })
    if (!gitFolder) {
      const problem = 'Its folder has gone. It is made again when a Node needs it.'
      return this.#publish(name, { name, base, state: 'failed', problem })
    }
    this.#followHooks(dirname(dirname(gitFolder)))
    const watcher = watch(gitFolder, (_, file) => {
      if (file === 'HEAD') void this.#turns.take(name, () => this.#look(name))
    })
    this.#watchers.set(
      name,
      watcher.on('error', () => watcher.close()),
    )
    const problem = [recipe.lacks, recipe.problem].filter(Boolean).join('\n') || undefined
    const state = pending ? 'preparing' : problem ? 'setup-failed' : 'ready'
    this.#publish(name, { name, base, state, problem, branch: await currentBranch(checkout.root) })
  }

  /** Hooks that are installed in the main checkout later reach the worktrees that exist by then. */
  #followHooks(commonFolder: string): void {
    if (this.#followsHooks) return
    this.#followsHooks = true
    watchForHooks(commonFolder, this.#stopping.signal, () => {
      for (const { name } of this.#recipes.all()) {
        const checkout = this.#checkout(name)
        void this.#turns.take(name, async () => recordOf(checkout.root) && shareHooks(checkout))
      }
    })
  }

  #publish(name: string, worktree: Worktree | undefined): void {
    this.liveMap.set(name, worktree)
    this.emit('change', name)
  }

  /** git fails on a worktree that another command has only half made, so they are made one at a time. */
  #inRepository<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns.take('/', work)
  }

  /** Marks the programs that are run for a worktree. */
  #markOf(name: string): string {
    return `${digestOf(this.rootOf(name), 'hex').slice(0, 16)}-worktree`
  }

  #running(name: string) {
    return { signal: this.#stopping.signal, variables: { [markVariable]: this.#markOf(name) } }
  }

  #savedWorkOf(name: string): string {
    return join(this.workspace.data, savedWorkFile(name))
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
