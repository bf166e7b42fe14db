import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import styles from './feedback.module.css'
import { Spinner } from './spinner.tsx'

export interface EmptyStateProps {
  icon?: LucideIcon
  loading?: boolean
  title: string
  /** What to do next. */
  children?: ReactNode
  action?: ReactNode
}

/** Fills its parent while there is nothing to show: empty, loading, offline or failed. */
export function EmptyState({ icon: Icon, loading, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.empty}>
      {loading ? <Spinner size={18} /> : Icon && <Icon size={22} />}
      <strong>{title}</strong>
      {children && <div className={styles.advice}>{children}</div>}
      {action && <div className={styles.actions}>{action}</div>}
    </div>
  )
}
