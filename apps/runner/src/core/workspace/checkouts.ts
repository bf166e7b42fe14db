import { resolve } from 'node:path'
import { isRefusal } from '@wireroom/rules'
import { git } from '../../platform/git/git.ts'
import { worktreeRoots } from './worktree-places.ts'

/** Where a Node works: the main checkout or a worktree. Its paths are real, and need not exist yet. */
export interface Checkout {
  /** Absent for the main checkout. */
  readonly worktree?: string
  /** All that a sandbox there may write: a worktree's whole folder, or the project folder. */
  readonly root: string
  /** The project folder, or its counterpart in the worktree. Nodes' paths are relative to it. */
  readonly folder: string
}

export type CheckoutOf = (worktree: string | undefined) => Checkout

export async function locateCheckouts(project: string, data: string): Promise<CheckoutOf> {
  // The project may be a folder inside its repository.
  const prefix = await git(project, ['rev-parse', '--show-prefix'])
  const rootOf = worktreeRoots(data)
  return (worktree) => {
    if (worktree === undefined) return { root: project, folder: project }
    const root = rootOf(worktree)
    return { worktree, root, folder: resolve(root, isRefusal(prefix) ? '' : prefix) }
  }
}
