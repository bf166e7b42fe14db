import { type ActivityFilter, type ActivityPage, type LoggedEvent, watchActivity } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { useCallback, useEffect, useState } from 'react'
import { request, workspaceApi } from '../../data/api/request.ts'
import { useStream } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { matches, queryOf } from './filter.ts'

const pageSize = 50
/** While events pour in, the oldest drop off the end, from where they can be paged in again. */
const eventsKept = 500

interface Log {
  /** Newest first, with no gaps. */
  events: LoggedEvent[]
  hasOlder: boolean
}

function merge(...lists: LoggedEvent[][]): LoggedEvent[] {
  return [...new Map(lists.flat().map((event) => [event.id, event])).values()].sort((a, b) => b.id - a.id)
}

interface PagedLog extends Log {
  state: 'loading' | 'loaded' | Refusal
  loadOlder(): Promise<void>
}

/** For one filter: mount it afresh for another. */
export function useActivity(filter: ActivityFilter): PagedLog {
  const { id } = useWorkspace()
  const [log, setLog] = useState<Log>({ events: [], hasOlder: false })
  const [state, setState] = useState<PagedLog['state']>('loading')

  const load = useCallback(
    async (before?: number) => {
      setState('loading')
      const query = queryOf({ ...filter, limit: pageSize, before })
      const page = await request<ActivityPage>('GET', `${workspaceApi(id)}/activity?${query}`)
      if (isRefusal(page)) return setState(page)
      // The first page replaces what is older than itself, since events may have been missed in between.
      const floor = before === undefined ? (page.events.at(-1)?.id ?? 0) : 0
      setLog(({ events }) => ({
        events: merge(events, page.events).filter((event) => event.id >= floor),
        hasOlder: page.next !== undefined,
      }))
      setState('loaded')
    },
    [id, filter],
  )

  useStream(watchActivity, {}, (fresh, first) => {
    setLog(({ events, hasOlder }) => {
      const all = merge(
        events,
        fresh.filter((event) => matches(event, filter)),
      )
      const kept = all.slice(0, Math.max(eventsKept, events.length))
      return { events: kept, hasOlder: hasOlder || kept.length < all.length }
    })
    // Events may have come before the stream started, or while it was down.
    if (first) load()
  })
  useEffect(() => void load(), [load])

  return { ...log, state, loadOlder: () => load(log.events.at(-1)?.id) }
}
