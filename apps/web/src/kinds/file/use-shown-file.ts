import type { CanvasNode } from '@wireroom/graph'
import { useEffect, useState, useSyncExternalStore } from 'react'
import { type FileAddress, isSameFile } from '../../data/workspace/files/file-address.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { useSelection } from '../../ui/state/use-cell.ts'
import { openFilesOf, type WaitingFile } from './open-files.ts'
import type { FileView } from './shared-file.ts'

export interface ShownFile extends FileAddress {
  view: FileView
  /** The Node's own file, while this person stays in an earlier one. */
  next?: FileAddress
  /** Goes on to the Node's own file. */
  follow(): void
}

const opening: FileView = { saved: true }

const isInEditor = () => Boolean(document.activeElement?.closest('.cm-editor'))

/**
 * The file that a card shows. That is its Node's, unless the Node was turned to another while this person had the
 * caret in it: their next keys are meant for the file that they see, so they stay there until they leave the card.
 */
export function useShownFile(node: CanvasNode<'file' | 'spec' | 'code'>, active: boolean): ShownFile {
  const { canEdit } = useWorkspace()
  const own = { node: node.id, path: node.config.path ?? '', worktree: node.config.worktree }
  const [last, setLast] = useState<FileAddress>(own)
  const [earlier, setEarlier] = useState<FileAddress>()
  const [ownView, earlierView] = [useFileView(own), useFileView(earlier)]
  const follow = () => setEarlier(undefined)

  if (!isSameFile(last, own)) {
    setLast(own)
    setEarlier(active && canEdit && isInEditor() ? (earlier ?? last) : undefined)
  } else if (earlier && (!active || !earlierView.room || isSameFile(earlier, own))) follow()

  if (!earlier) return { ...own, view: ownView, follow }
  // Until the Node's file has opened, it may turn out to be this one, moved.
  return { ...earlier, view: earlierView, next: ownView.state && own, follow }
}

/** Where this person's typing is not on disk yet, whether or not a card shows it, and from earlier visits too. */
export function useWaitingFiles(): WaitingFile[] {
  const files = openFilesOf(useWorkspace())
  return useSelection(files.changes, () => files.waiting)
}

function useFileView(address: FileAddress | undefined): FileView {
  const files = openFilesOf(useWorkspace())
  const { node, path, worktree } = address ?? {}
  useEffect(
    () => (node && path ? files.use({ node, path, worktree }) : undefined),
    [files, node, path, worktree],
  )
  return useSyncExternalStore(files.changes.subscribe, () => (address && files.viewOf(address)) ?? opening)
}
