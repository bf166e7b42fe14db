import type { ReactNode } from 'react'
import styles from './feed.module.css'

/** Text that grows at its end. It stays scrolled there, until a person scrolls away. */
export function Feed({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <section className={styles.feed} aria-label={label}>
      <div>{children}</div>
    </section>
  )
}
