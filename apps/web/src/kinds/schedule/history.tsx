import { type Attempt, attemptOutcomes } from '@wireroom/protocol'
import { ChevronRight, History as HistoryIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge, EmptyState, TimeAgo } from '../../ui/controls/index.ts'
import styles from './schedule.module.css'

export function History({ attempts }: { attempts: Attempt[] }): ReactNode {
  if (attempts.length === 0) {
    return (
      <EmptyState icon={HistoryIcon} title="No attempts yet">
        Each run shows here, with what came of it. Try one with Run now.
      </EmptyState>
    )
  }
  return (
    <div className={styles.scroll}>
      <ol className={styles.attempts} aria-label="Attempts">
        {attempts.map(({ id, at, outcome, by, detail, output }) => (
          <li key={id}>
            <div className={styles.heading}>
              <Badge dot tone={attemptOutcomes[outcome].tone}>
                {attemptOutcomes[outcome].label}
              </Badge>
              <span>{by === undefined ? 'Scheduled' : `Run by ${by}`}</span>
              <TimeAgo at={at} />
            </div>
            {detail && <p>{detail}</p>}
            {output?.trim() && (
              <details>
                <summary>
                  <ChevronRight size={13} />
                  Output
                </summary>
                <pre>{output}</pre>
              </details>
            )}
          </li>
        ))}
      </ol>
    </div>
  )
}
