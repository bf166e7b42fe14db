import { useMemo, useSyncExternalStore } from 'react'
import type * as Y from 'yjs'

/** What a shared text says now. */
export function useText(text: Y.Text): string {
  const source = useMemo(() => {
    let value: string | undefined
    return {
      get: () => (value ??= text.toString()),
      subscribe(listener: () => void) {
        const changed = () => {
          value = undefined
          listener()
        }
        value = undefined
        text.observe(changed)
        return () => text.unobserve(changed)
      },
    }
  }, [text])
  return useSyncExternalStore(source.subscribe, source.get)
}
