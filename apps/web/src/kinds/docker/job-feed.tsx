import type { NodeId } from '@wireroom/graph'
import { watchDockerJobs } from '@wireroom/protocol'
import { Check, CircleAlert, History } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLiveMap } from '../../data/workspace/use-live-map.ts'
import { EmptyState, Spinner, TimeAgo } from '../../ui/controls/index.ts'
import { Feed } from '../../widgets/card/feed.tsx'
import panes from '../../widgets/card/panes.module.css'
import styles from './docker.module.css'

/** What people and agents do on the engine, each with its output as it comes. */
export function JobFeed({ node }: { node: NodeId }): ReactNode {
  const jobs = useLiveMap(watchDockerJobs, { node }).toSorted((a, b) => a.order - b.order)
  if (jobs.length === 0) {
    return (
      <div className={styles.idle}>
        <EmptyState icon={History} title="Nothing has run yet">
          Pick a container to follow its log. What people and agents do shows here.
        </EmptyState>
      </div>
    )
  }
  return (
    <Feed label="Operations">
      {jobs.map(({ order, by, did, at, output, ending }) => (
        <article key={order} className={styles.job} data-failed={Boolean(ending?.problem)}>
          <header>
            {!ending ? <Spinner /> : ending.problem ? <CircleAlert size={14} /> : <Check size={14} />}
            <span className={panes.fill} title={did}>
              <strong>{by}</strong> {did}
            </span>
            <TimeAgo at={at} className={panes.faint} />
          </header>
          {output && <div>{output}</div>}
          {ending?.problem && <p>{ending.problem}</p>}
        </article>
      ))}
    </Feed>
  )
}
