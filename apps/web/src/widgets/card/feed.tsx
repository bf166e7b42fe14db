import type { ReactNode } from 'react'
import { Scroller } from '../../ui/controls/index.ts'
import styles from './feed.module.css'

/** Text that grows at its end. It stays scrolled there, until a person scrolls away. */
export function Feed({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Scroller className={styles.feed} label={label}>
      <div>{children}</div>
    </Scroller>
  )
}
