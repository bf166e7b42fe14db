import { type CanvasNode, pathOf, worktreeName, worktreeOf } from '@wireroom/graph'
import { checkoutName } from '@wireroom/rules'

/** A file of one checkout. `path` is relative to that checkout's project folder. */
export interface Place {
  path: string
  /** Absent for the main checkout. */
  worktree?: string
}

export function placeOf(node: CanvasNode | undefined): Place | undefined {
  const path = pathOf(node)
  return path === undefined ? undefined : { path, worktree: worktreeOf(node) }
}

/** How a place is stored and compared. No tidied path has two slashes in a row. */
export function keyOf({ path, worktree }: Place): string {
  return worktree === undefined ? path : `${worktree}//${path}`
}

export function placeFromKey(key: string): Place {
  const [first, path] = key.split('//')
  const worktree = worktreeName.safeParse(first).data
  return worktree && path ? { worktree, path } : { path: key }
}

export function isSamePlace(a: Place | undefined, b: Place | undefined): boolean {
  return a?.path === b?.path && a?.worktree === b?.worktree
}

/** `src/cart.ts`, or `src/cart.ts in the worktree "fix"`. */
export function describePlace({ path, worktree }: Place): string {
  return worktree === undefined ? path : `${path} in ${checkoutName(worktree)}`
}
