import type { ComponentProps, ReactNode } from 'react'

/** A part that scrolls and may hold nothing to focus. It takes the focus itself, so that keys can scroll it. */
export function Scroller({ label, ...props }: ComponentProps<'section'> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: not every browser lets the keyboard reach it otherwise
  return <section aria-label={label} tabIndex={0} {...props} />
}
