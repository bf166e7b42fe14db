import { useSyncExternalStore } from 'react'

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

/** A link carries its code after the `#`, which reaches no server's log. Undefined in the exported page. */
export function useLinkCode(): string | undefined {
  return useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => undefined,
  )
}
