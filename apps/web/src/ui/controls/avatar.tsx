import type { ComponentProps, ReactNode } from 'react'
import styles from './feedback/feedback.module.css'
import { nameColor } from './name-color.ts'

export interface AvatarProps extends ComponentProps<'span'> {
  name: string
  color?: string
  size?: number
}

export function Avatar({ name, color, size = 22, ...props }: AvatarProps): ReactNode {
  const words = name.trim().split(/\s+/, size < 20 ? 1 : 2)
  return (
    <span
      role="img"
      aria-label={name}
      {...props}
      className={styles.avatar}
      style={{
        width: size,
        height: size,
        fontSize: Math.max(9, size * 0.44),
        backgroundColor: nameColor(color),
      }}
    >
      {words.map(([initial]) => initial).join('')}
    </span>
  )
}
