import { type NodeId, rootsOf, textOf } from '@wireroom/graph'
import { useCallback, useSyncExternalStore } from 'react'
import type { Text, YEvent, YMapEvent } from 'yjs'
import { useWorkspace } from '../../data/workspace/workspace.ts'

/** A note's shared text, which one that another client added may lack, and what it says now. */
export function useNoteText(note: NodeId): { text: Text | undefined; value: string } {
  const { doc } = useWorkspace()
  const subscribe = useCallback(
    (listener: () => void) => {
      const { texts } = rootsOf(doc)
      const concerns = (event: YEvent<Text>) =>
        event.path.length > 0
          ? event.path[0] === note
          : (event as unknown as YMapEvent<unknown>).keysChanged.has(note)
      const observer = (events: YEvent<Text>[]) => events.some(concerns) && listener()
      texts.observeDeep(observer)
      return () => texts.unobserveDeep(observer)
    },
    [doc, note],
  )
  return {
    text: useSyncExternalStore(subscribe, () => textOf(doc, note)),
    value: useSyncExternalStore(subscribe, () => textOf(doc, note)?.toString() ?? ''),
  }
}
