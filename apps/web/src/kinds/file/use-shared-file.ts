import type { NodeId } from '@wireroom/graph'
import { useEffect, useMemo, useState, useSyncExternalStore } from 'react'
import type * as Y from 'yjs'
import { useWorkspace } from '../../document/workspace.ts'
import { type FileView, SharedFile } from './shared-file.ts'

const open = new Map<string, { file: SharedFile; users: number }>()
const opening: FileView = { saved: true }

/** A file stays open after its card has left the screen, for as long as it has typing to save. */
export function useSharedFile(
  node: NodeId,
  path: string | undefined,
  worktree: string | undefined,
): FileView {
  const { live, replica } = useWorkspace()
  const key = `${node}/${worktree ?? ''}/${path}`
  const [shown, setShown] = useState<{ key: string; view: FileView }>()

  useEffect(() => {
    if (path === undefined) return
    const entry = open.get(key) ?? { file: new SharedFile({ live, replica }, node, path, worktree), users: 0 }
    const { view } = entry.file
    const closeIfDone = () => {
      const hasWork = !view.get().saved && replica.graph.node(node) !== undefined
      if (entry.users > 0 || hasWork || open.get(key) !== entry) return
      open.delete(key)
      entry.file.close()
    }
    if (!open.has(key)) view.subscribe(closeIfDone)
    open.set(key, entry)
    entry.users++

    const show = () => setShown({ key, view: view.get() })
    const unsubscribe = view.subscribe(show)
    show()
    return () => {
      unsubscribe()
      entry.users--
      closeIfDone()
    }
  }, [live, replica, node, path, worktree, key])

  return shown?.key === key ? shown.view : opening
}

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
