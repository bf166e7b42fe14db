import clsx from 'clsx'
import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Tone } from './badge.tsx'
import styles from './feedback.module.css'

export interface NoticeProps {
  tone?: Tone
  icon?: LucideIcon
  /** A button that does what the text suggests. */
  action?: ReactNode
  className?: string
  children: ReactNode
}

const icons: Partial<Record<Tone, LucideIcon>> = { attention: TriangleAlert, failed: CircleAlert }

/** A line of explanation, warning or failure, in the flow of a form or a card. */
export function Notice({ tone = 'neutral', icon, action, className, children }: NoticeProps): ReactNode {
  const Icon = icon ?? icons[tone] ?? Info
  return (
    <div
      className={clsx(styles.toned, styles.notice, className)}
      data-tone={tone}
      role={tone === 'failed' ? 'alert' : 'status'}
    >
      <Icon size={14} />
      <div>{children}</div>
      {action}
    </div>
  )
}
