import clsx from 'clsx'
import { Popover as Radix } from 'radix-ui'
import { type ReactElement, type ReactNode, Suspense } from 'react'
import { Contained } from '../feedback/contained.tsx'
import { Spinner } from '../feedback/spinner.tsx'
import styles from './overlay.module.css'
import { edgeRoom, isolated, overlayProps, overlayRoot } from './overlay.ts'

export interface PopoverProps
  extends Pick<Radix.PopoverContentProps, 'side' | 'align' | 'sticky' | 'className'> {
  trigger: ReactElement
  /** Its accessible name. */
  label?: string
  width?: number
  /** Leave both out, and the popover keeps its own state. */
  open?: boolean
  onOpenChange?(open: boolean): void
  children: ReactNode
}

export function Popover({
  trigger,
  label,
  width = 320,
  open,
  onOpenChange,
  children,
  ...props
}: PopoverProps): ReactNode {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild {...isolated}>
        {trigger}
      </Radix.Trigger>
      <Radix.Portal container={overlayRoot()}>
        <Radix.Content
          aria-label={label}
          sideOffset={6}
          collisionPadding={edgeRoom}
          updatePositionStrategy="always"
          {...props}
          {...overlayProps}
          className={clsx(styles.floating, styles.popover, props.className)}
          style={{ width }}
        >
          <Contained>
            <Suspense fallback={<Spinner />}>{children}</Suspense>
          </Contained>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
