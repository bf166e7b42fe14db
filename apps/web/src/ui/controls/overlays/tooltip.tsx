import { Tooltip as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { Kbd } from '../feedback/badge.tsx'
import styles from './overlay.module.css'
import { overlayRoot } from './overlay.ts'

export interface TooltipProps {
  content: ReactNode
  shortcut?: string
  side?: 'top' | 'right' | 'bottom' | 'left'
  children: ReactElement
}

export function Tooltip({ content, shortcut, side, children }: TooltipProps): ReactNode {
  return (
    <Radix.Provider delayDuration={400} disableHoverableContent>
      <Radix.Root>
        {/* Focus that an overlay moves or hands back would open a tooltip, which then swallows Escape. */}
        <Radix.Trigger asChild onFocus={(event) => event.preventDefault()}>
          {children}
        </Radix.Trigger>
        <Radix.Portal container={overlayRoot()}>
          <Radix.Content side={side} sideOffset={6} collisionPadding={8} className={styles.tooltip}>
            {content}
            {shortcut && <Kbd>{shortcut}</Kbd>}
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </Radix.Provider>
  )
}
