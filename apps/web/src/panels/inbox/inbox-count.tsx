import { useInbox } from '../../live/hooks.ts'
import { useInboxAlerts } from './alerts.ts'
import styles from './inbox.module.css'

export function InboxCount() {
  useInboxAlerts()
  const { length } = useInbox().open
  return length > 0 && <span className={styles.count}>{length > 99 ? '99+' : length}</span>
}
