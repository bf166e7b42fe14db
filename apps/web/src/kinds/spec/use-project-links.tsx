import { type FolderListing, watchFolder } from '@wireroom/protocol'
import { isRefusal, type Refusal, writtenSources } from '@wireroom/rules'
import { type ReactNode, useCallback, useState } from 'react'
import type { Live } from '../../data/live/live.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Dialog, toast, toastRefusal } from '../../ui/controls/index.ts'
import { fileNameOf, folderOf } from '../../widgets/files/paths.ts'
import { FilePicker } from '../file/file-picker.tsx'
import { nodeShowing, useShowFile } from '../file/use-show-file.ts'

interface ProjectLinks {
  /** Shows a file on the Canvas, or offers the files of a folder. */
  open(path: string): Promise<void>
  /** Draw this: it is the folder's dialog, while that is open. */
  dialog: ReactNode
}

/** Opens the paths that a Specification names. Only a file that exists gets a new Node. */
export function useProjectLinks(worktree: string | undefined): ProjectLinks {
  const { graph, live, canEdit } = useWorkspace()
  const showFile = useShowFile(worktree)
  const [folder, setFolder] = useState<string>()

  const open = useCallback(
    async (written: string) => {
      const { path } = writtenSources.resolve(written || '.')
      if (nodeShowing(graph, path, worktree)) return showFile(path)
      if (!canEdit) return void toast(`${path} is not on the Canvas, and only an editor can add it.`)
      if (path === '.') return setFolder('')
      const parent = await listOnce(live, folderOf(path) || '.', worktree)
      if (isRefusal(parent) && parent.code !== 'not_found') return void toastRefusal(parent)
      const { entries = [], more = 0 } = isRefusal(parent) ? {} : parent
      const entry = entries.find(({ name }) => name === fileNameOf(path))
      if (entry?.isFolder) setFolder(`${path}/`)
      else if (entry || more > 0) await showFile(path)
      else toast(`The project has no ${path}.`)
    },
    [graph, live, canEdit, showFile, worktree],
  )

  function pick(path: string) {
    setFolder(undefined)
    return showFile(path)
  }

  const dialog = folder !== undefined && (
    <Dialog
      title={`Open a file in ${folder || 'the project'}`}
      width={480}
      onClose={() => setFolder(undefined)}
    >
      <FilePicker worktree={worktree} initialQuery={folder} onPick={pick} />
    </Dialog>
  )
  return { open, dialog }
}

function listOnce(live: Live, path: string, worktree: string | undefined): Promise<FolderListing | Refusal> {
  const aborter = new AbortController()
  return new Promise<FolderListing | Refusal>((resolve) => {
    const onEnd = (refusal?: Refusal) => resolve(refusal ?? { entries: [], more: 0 })
    void live.follow(watchFolder, { path, worktree }, resolve, { signal: aborter.signal, onEnd })
  }).finally(() => aborter.abort())
}
