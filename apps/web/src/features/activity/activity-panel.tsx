import { type ActivityFilter, type Member, watchReverts } from '@wireroom/protocol'
import { counted, isRefusal } from '@wireroom/rules'
import { Activity, History, ListFilter } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLiveMap } from '../../data/workspace/use-live-map.ts'
import { Button, EmptyState, Notice } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { useMembers } from '../members/use-members.ts'
import styles from './activity.module.css'
import { EventRow } from './event-row.tsx'
import { queryOf } from './filter.ts'
import { FilterBar } from './filter-bar.tsx'
import { missed } from './missed.tsx'
import { useActivity } from './use-activity.ts'

export default function ActivityPanel(): ReactNode {
  const [filter, setFilter] = useState<ActivityFilter>({})
  const members = useMembers().value?.members ?? []
  return (
    <>
      <FilterBar filter={filter} members={members} onChange={setFilter} />
      <SinceYouLeft />
      <Timeline key={queryOf(filter)} filter={filter} members={members} />
    </>
  )
}

function SinceYouLeft(): ReactNode {
  const range = useCell(missed)
  if (!range) return null
  const count = range.until - range.after
  const action = (
    <Button size="sm" onClick={() => missed.set(undefined)}>
      Mark as seen
    </Button>
  )
  return (
    <Notice icon={History} className={styles.since} action={action}>
      {counted(count, 'event')} since you left
    </Notice>
  )
}

function Timeline({ filter, members }: { filter: ActivityFilter; members: Member[] }): ReactNode {
  const { events, hasOlder, state, loadOlder } = useActivity(filter)
  const { after = 0, until = 0 } = useCell(missed) ?? {}
  const reverts = new Map(useLiveMap(watchReverts, {}).map((revert) => [revert.batch, revert]))
  const colors = new Map(members.map(({ id, color }) => [id, color]))
  if (events.length === 0 && state === 'loading') return <EmptyState loading title="Loading" />
  if (events.length === 0 && state === 'loaded') {
    return queryOf(filter) ? (
      <EmptyState icon={ListFilter} title="Nothing matches these filters" />
    ) : (
      <EmptyState icon={Activity} title="Nothing has happened yet">
        What people, agents and Schedules do is listed here, with all that was refused.
      </EmptyState>
    )
  }
  return (
    <>
      <ol className={styles.events}>
        {events.map((event) => (
          <EventRow
            key={event.id}
            event={event}
            color={colors.get(event.actor.id)}
            revert={reverts.get(String(event.data?.batch))}
            isMissed={event.id > after && event.id <= until}
          />
        ))}
      </ol>
      <footer className={styles.footer}>
        {isRefusal(state) && <Notice tone="failed">{state.message}</Notice>}
        {(hasOlder || isRefusal(state)) && (
          <Button busy={state === 'loading'} onClick={loadOlder}>
            {isRefusal(state) ? 'Try again' : 'Show older'}
          </Button>
        )}
      </footer>
    </>
  )
}
