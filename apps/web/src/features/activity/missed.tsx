import { attend, type Missed } from '@wireroom/protocol'
import type { ReactNode } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { Cell } from '../../ui/state/cell.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import styles from './missed.module.css'

/** What happened while the person was away, until they say that they have seen it. */
export const missed = new Cell<Missed | undefined>(undefined)

/** It is on the page for as long as the Workspace is, so its stream tells sync that the person is here. */
export function MissedMarker(): ReactNode {
  useStream(attend, {}, ({ after, until }) => {
    if (until > after) missed.set({ after: missed.get()?.after ?? after, until })
  })
  return useCell(missed) && <span className={styles.dot} data-missed />
}
