import { joined } from '@wireroom/rules'
import type { ReactNode } from 'react'
import { account } from '../../data/api/account.ts'
import { type FileDraft, fileDrafts } from '../../data/workspace/files/file-drafts.ts'
import { RoomCopy } from '../../data/workspace/files/room-copy.ts'
import { allLostEdits, type LostEdit } from '../../data/workspace/lost-edits.ts'
import { UnsentMarks } from '../../data/workspace/unsent-marks.ts'
import { Button, CopyButton, FormActions, Notice } from '../../ui/controls/index.ts'
import { fileNameOf } from '../../widgets/files/paths.ts'

export interface Unsent {
  files: FileDraft[]
  /** The names of the Workspaces whose Canvas has such edits. */
  canvases: string[]
  /** Those that can no longer be saved, and that the person has kept for later. */
  lost: LostEdit[]
}

/** The edits that are nowhere but in this browser, if there are any. */
export async function findUnsent(): Promise<Unsent | undefined> {
  const me = account.get()
  const files = await fileDrafts()
  const canvases = (typeof me === 'object' ? me.workspaces : [])
    .filter(({ id, epoch }) => new UnsentMarks({ workspace: id, epoch }).all.size > 0)
    .map(({ name }) => name)
  const lost = allLostEdits()
  return files.length + canvases.length + lost.length > 0 ? { files, canvases, lost } : undefined
}

interface UnsentEditsProps {
  unsent: Unsent
  onStay(): void
  onDelete(): void
}

/** Asks before signing out deletes them. */
export function UnsentEdits({ unsent, onStay, onDelete }: UnsentEditsProps): ReactNode {
  const { files, canvases, lost } = unsent
  const places = new Set([
    ...files.map(({ address }) => address.path),
    ...canvases.map((name) => `the Canvas of ${name}`),
  ])
  return (
    <>
      <Notice tone="attention">
        {places.size > 0 && `Your edits to ${joined(places)} are not saved yet. `}
        {lost.length > 0 && 'You have kept edits that could not be saved. '}
        Signing out deletes them from this browser.
      </Notice>
      {files.map(({ key, address, copy }) => (
        <div key={key}>
          <CopyButton size="sm" text={RoomCopy.textOf(copy)}>
            Copy the text of {fileNameOf(address.path)}
          </CopyButton>
        </div>
      ))}
      {lost.length > 0 && (
        <div>
          <CopyButton size="sm" text={lost.map(({ what, text }) => `${what}\n${text ?? ''}`).join('\n\n')}>
            Copy the edits that you kept
          </CopyButton>
        </div>
      )}
      <FormActions>
        <Button autoFocus onClick={onStay}>
          Stay signed in
        </Button>
        <Button variant="danger" onClick={onDelete}>
          Delete and sign out
        </Button>
      </FormActions>
    </>
  )
}
