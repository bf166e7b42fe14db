import type { NodeId } from '@wireroom/graph'
import { cancelQuery, type QueryRun, startQuery, watchQueries } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { useState } from 'react'
import { useLiveMap } from '../../data/workspace/use-live-map.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { toastRefusal } from '../../ui/controls/index.ts'

export interface Queries {
  /** Newest first. */
  runs: QueryRun[]
  shown: QueryRun | undefined
  pick(run: string | undefined): void
  start(sql: string, writes?: boolean): Promise<void>
  cancel(run: string): Promise<Refusal | undefined>
}

const hasRows = ({ ending }: QueryRun) => ending !== undefined && 'rows' in ending && ending.isQuery

/** The card follows the newest query, but never takes away rows that this person asked for or clicked into. */
export function useQueries(node: NodeId, active: boolean): Queries {
  const { live } = useWorkspace()
  const runs = useLiveMap(watchQueries, { node }).sort((a, b) => b.order - a.order)
  const [newest] = runs
  const [picked, pick] = useState<string>()
  // The runner lists only the latest queries, and a busy agent soon pushes out the one on show.
  const [last, setLast] = useState<QueryRun>()
  const shown = [...runs, last].find((run) => run && run.id === picked) ?? newest
  if (shown !== last) setLast(shown)
  if (active && picked === undefined && shown && hasRows(shown)) pick(shown.id)

  const [followed, setFollowed] = useState(newest?.id)
  if (newest?.id !== followed) {
    setFollowed(newest?.id)
    if (!active && shown?.ending && !hasRows(shown)) pick(undefined)
  }

  return {
    runs,
    shown,
    pick,
    async start(sql: string, writes = false) {
      const started = toastRefusal(await live.call(startQuery, { node, sql, writes }))
      if (!isRefusal(started)) pick(started.run)
    },
    cancel: (run: string) => live.call(cancelQuery, { node, run }).then(toastRefusal),
  }
}
