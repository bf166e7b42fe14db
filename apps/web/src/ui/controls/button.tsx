import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import styles from './button.module.css'
import { Spinner } from './feedback/spinner.tsx'
import { Tooltip, type TooltipProps } from './overlays/tooltip.tsx'

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'ghost'
  size?: 'sm' | 'md' | 'lg'
  icon?: LucideIcon
  /** Disables the button, and shows a spinner in place of its icon. */
  busy?: boolean
}

const iconSizes = { sm: 14, md: 15, lg: 17 }

export function Button({
  variant = 'default',
  size = 'md',
  icon: Icon,
  busy,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...props}
      disabled={props.disabled || busy}
      className={clsx(styles.button, props.className)}
      data-variant={variant}
      data-size={size}
    >
      {busy ? <Spinner /> : Icon && <Icon size={iconSizes[size]} />}
      {props.children}
    </button>
  )
}

export interface IconButtonProps extends ButtonProps {
  icon: LucideIcon
  /** Its name and its tooltip. */
  label: string
  shortcut?: string
  tooltipSide?: TooltipProps['side']
}

export function IconButton({
  label,
  shortcut,
  tooltipSide,
  className,
  ...props
}: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} shortcut={shortcut} side={tooltipSide}>
      <Button variant="ghost" aria-label={label} {...props} className={clsx(styles.square, className)} />
    </Tooltip>
  )
}
