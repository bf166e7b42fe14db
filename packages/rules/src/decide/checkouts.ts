// Nodes that work in different checkouts.
import { type CanvasNode, kinds, worktreeOf } from '@wireroom/graph'
import { nameOf } from '../actor.ts'
import { type Refusal, refuseAgent } from '../refusal.ts'

export function checkoutName(worktree: string | undefined): string {
  return worktree === undefined ? 'the main checkout' : `the worktree "${worktree}"`
}

/** Whether the Node works with a checkout's files. A note does not, and neither does a database server. */
export function hasCheckout(node: CanvasNode): boolean {
  const { checkout, usesCheckout } = kinds[node.kind]
  return checkout !== 'none' && (usesCheckout?.(node.config) ?? true)
}

export function areApart(a: CanvasNode, b: CanvasNode): boolean {
  return hasCheckout(a) && hasCheckout(b) && worktreeOf(a) !== worktreeOf(b)
}

/**
 * Keeps the code and the commits of an agent that has a worktree in that worktree. An agent in the main checkout
 * may work in one, since a Node is only in a worktree because someone put it there.
 */
export function checkOwnCheckout(agent: CanvasNode | undefined, node: CanvasNode): Refusal | undefined {
  const own = worktreeOf(agent)
  if (own === undefined || own === worktreeOf(node)) return undefined
  return refuseAgent(
    'forbidden',
    `${nameOf(node)} is in ${checkoutName(worktreeOf(node))}, and you work in ${checkoutName(own)}, so this ` +
      'change would miss your branch. Nothing was changed.',
    "move it to your worktree, on the Connection's chip",
    node.id,
  )
}
