import type { NodeId } from '@wireroom/graph'
import { cancelQuery, type QueryRun, startQuery, watchQueries } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { useState } from 'react'
import { toastRefusal } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import { useBoard } from '../../live/use-board.ts'

export interface Queries {
  /** Newest first. */
  runs: QueryRun[]
  shown: QueryRun | undefined
  pick(run: string | undefined): void
  start(sql: string, writes?: boolean): Promise<void>
  cancel(run: string): Promise<Refusal | undefined>
}

/** The card follows the newest query, but never takes the rows away from a person who is working in it. */
export function useQueries(node: NodeId, active: boolean): Queries {
  const { live } = useWorkspace()
  const runs = useBoard(watchQueries, { node }).sort((a, b) => b.order - a.order)
  const [picked, pick] = useState<string>()
  const [newest] = runs
  const [followed, setFollowed] = useState(newest?.id)
  if (newest?.id !== followed) {
    setFollowed(newest?.id)
    if (!active) pick(undefined)
  }

  return {
    runs,
    shown: runs.find(({ id }) => id === picked) ?? newest,
    pick,
    async start(sql: string, writes = false) {
      const started = toastRefusal(await live.call(startQuery, { node, sql, writes }))
      if (!isRefusal(started)) pick(started.run)
    },
    cancel: (run: string) => live.call(cancelQuery, { node, run }).then(toastRefusal),
  }
}
