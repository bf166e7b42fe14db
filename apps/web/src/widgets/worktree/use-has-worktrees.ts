import { watchWorktrees } from '@wireroom/protocol'
import type { Live } from '../../data/live/live.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Cell } from '../../ui/state/cell.ts'
import { useCell } from '../../ui/state/use-cell.ts'

const cells = new WeakMap<Live, Cell<boolean>>()

/** Whether the Workspace has any worktree. Every card asks, so they share one stream, which ends with the socket. */
export function useHasWorktrees(): boolean {
  const { live } = useWorkspace()
  return useCell(cells.get(live) ?? follow(live))
}

function follow(live: Live): Cell<boolean> {
  const cell = new Cell(false)
  const names = new Set<string>()
  cells.set(live, cell)
  void live.follow(
    watchWorktrees,
    {},
    (changes, first) => {
      if (first) names.clear()
      for (const [name, worktree] of Object.entries(changes)) {
        if (worktree) names.add(name)
        else names.delete(name)
      }
      cell.set(names.size > 0)
    },
    { signal: new AbortController().signal },
  )
  return cell
}
