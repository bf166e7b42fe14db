import type { ReactNode } from 'react'
import { useInboxAlerts } from './alerts.ts'
import styles from './inbox.module.css'
import { useWaiting } from './waiting.ts'

export function InboxCount(): ReactNode {
  useInboxAlerts()
  const { length } = useWaiting()
  return length > 0 && <span className={styles.count}>{length > 99 ? '99+' : length}</span>
}
