import { type ReactNode, useSyncExternalStore } from 'react'

function everyTenSeconds(listener: () => void): () => void {
  const timer = setInterval(listener, 10_000)
  return () => clearInterval(timer)
}

function describe(date: Date): string {
  const minutes = Math.floor((Date.now() - date.getTime()) / 60_000)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes}m ago`
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`
  return date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' })
}

/** A past instant, in a few characters, with the exact time as its tooltip. */
export function TimeAgo({ at, className }: { at: string; className?: string }): ReactNode {
  const date = new Date(at)
  const text = useSyncExternalStore(everyTenSeconds, () => describe(date))
  return (
    <time dateTime={at} title={date.toLocaleString()} className={className}>
      {text}
    </time>
  )
}
