import { nextOccurrences, type TimeRule } from '@wireroom/rules'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { Notice } from '../../ui/controls/index.ts'
import styles from './schedule.module.css'

const refreshMs = 10_000

/** The next few times at which a valid rule fires, as the clocks in its zone show them. */
export function Upcoming({ cron, at, timeZone, paused }: TimeRule & { paused: boolean }): ReactNode {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), refreshMs)
    return () => clearInterval(timer)
  }, [])
  const instants = useMemo(() => nextOccurrences({ cron, at, timeZone }, now, 3), [cron, at, timeZone, now])

  if (instants.length === 0)
    return at === undefined ? null : <Notice>That time has passed. Choose a later one.</Notice>
  const day = { timeZone, weekday: 'short', month: 'short', day: 'numeric', year: 'numeric' } as const
  const time = { timeZone, hour: 'numeric', minute: '2-digit', timeZoneName: 'short' } as const
  return (
    <section className={styles.upcoming}>
      <h3>{paused ? 'Next, once resumed' : 'Next'}</h3>
      <ol aria-label="Next occurrences">
        {instants.map((instant) => (
          <li key={instant}>
            <span>{new Date(instant).toLocaleDateString(undefined, day)}</span>{' '}
            <span>{new Date(instant).toLocaleTimeString(undefined, time)}</span>
          </li>
        ))}
      </ol>
    </section>
  )
}
