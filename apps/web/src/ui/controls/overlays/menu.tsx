import clsx from 'clsx'
import { Check, type LucideIcon } from 'lucide-react'
import { DropdownMenu as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { Kbd } from '../feedback/badge.tsx'
import styles from './overlay.module.css'
import { edgeRoom, isolated, overlayProps, overlayRoot } from './overlay.ts'

export interface MenuProps
  extends Pick<Radix.DropdownMenuContentProps, 'side' | 'align' | 'onCloseAutoFocus'> {
  trigger: ReactElement
  /** Leave both out, and the menu keeps its own state. */
  open?: boolean
  onOpenChange?(open: boolean): void
  children: ReactNode
}

export function Menu({ trigger, open, onOpenChange, ...props }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild {...isolated}>
        {trigger}
      </Radix.Trigger>
      <Radix.Portal container={overlayRoot()}>
        <Radix.Content
          align="start"
          sideOffset={6}
          collisionPadding={edgeRoom}
          {...props}
          {...overlayProps}
          className={clsx(styles.floating, styles.menu)}
        />
      </Radix.Portal>
    </Radix.Root>
  )
}

export interface MenuItemProps {
  icon?: LucideIcon
  shortcut?: string
  checked?: boolean
  danger?: boolean
  disabled?: boolean
  onSelect(): void
  children: ReactNode
}

export function MenuItem({
  icon: Icon,
  shortcut,
  checked,
  danger,
  children,
  ...props
}: MenuItemProps): ReactNode {
  return (
    <Radix.Item {...props} aria-current={checked} className={clsx(styles.item, danger && styles.danger)}>
      {Icon && <Icon size={15} />}
      <span>{children}</span>
      {shortcut && <Kbd>{shortcut}</Kbd>}
      {checked && <Check size={14} />}
    </Radix.Item>
  )
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Radix.Label className={styles.label}>{children}</Radix.Label>
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className={styles.separator} />
}
