import type { StatusSummary } from '@wireroom/protocol'
import clsx from 'clsx'
import type { ComponentProps, ReactNode } from 'react'
import styles from './feedback.module.css'

export type Tone = StatusSummary['tone'] | 'accent'

export interface BadgeProps extends ComponentProps<'span'> {
  tone?: Tone
  /** Leads with a dot, as a state does. */
  dot?: boolean
}

export function Badge({ tone = 'neutral', dot, className, children, ...props }: BadgeProps): ReactNode {
  return (
    <span {...props} className={clsx(styles.toned, styles.badge, className)} data-tone={tone}>
      {dot && <span className={styles.dot} />}
      {children}
    </span>
  )
}

export function Kbd({ children }: { children: string }): ReactNode {
  const apple = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform)
  return <kbd className={styles.kbd}>{apple ? children.replace('Ctrl+', '⌘') : children}</kbd>
}
