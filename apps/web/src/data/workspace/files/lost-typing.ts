// Typing that can no longer reach its file is listed with the person's other lost edits, and is never sent.
import { simpleDiffString } from 'lib0/diff'
import { keepLostEdits, type LostEdit } from '../lost-edits.ts'
import { deleteFileDrafts, fileDrafts } from './file-drafts.ts'
import { RoomCopy } from './room-copy.ts'

/** The lines that the unsaved typing changed, as they read with it. */
function typedLines(copy: RoomCopy): string {
  const { base, text } = copy.typing()
  const { index, insert } = simpleDiffString(base, text)
  const end = text.indexOf('\n', index + insert.length)
  return text.slice(text.slice(0, index).lastIndexOf('\n') + 1, end < 0 ? undefined : end)
}

export function loseTyping(workspace: string, path: string, copy: RoomCopy, why: LostEdit['why']): void {
  keepLostEdits(workspace, [{ what: `Typing in ${path}`, text: typedLines(copy), why }])
}

/** For someone who may no longer edit the Workspace. Their browser then holds none of its files. */
export async function loseFileDrafts(workspace: string, why: LostEdit['why']): Promise<void> {
  const drafts = (await fileDrafts()).filter((draft) => draft.workspace === workspace)
  for (const { address, copy } of drafts) {
    const unpacked = RoomCopy.unpack(copy)
    loseTyping(workspace, address.path, unpacked, why)
    unpacked.doc.destroy()
  }
  await deleteFileDrafts(drafts)
}
