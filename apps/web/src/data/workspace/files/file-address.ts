import type { NodeId } from '@wireroom/graph'

/** A file, and the Node through which it is opened. */
export interface FileAddress {
  node: NodeId
  path: string
  worktree: string | undefined
}

export const isSameFile = (a: FileAddress, b: FileAddress): boolean =>
  a.node === b.node && a.path === b.path && a.worktree === b.worktree
