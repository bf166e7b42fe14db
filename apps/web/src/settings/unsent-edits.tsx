import type { ReactNode } from 'react'
import { Button, CopyButton, FormActions, Notice } from '../controls/index.ts'
import type { FileDraft } from '../kinds/file/file-drafts.ts'
import { fileNameOf } from '../kinds/file/paths.ts'
import { RoomCopy } from '../kinds/file/room-copy.ts'

export interface Unsent {
  files: FileDraft[]
  /** Whether the open Canvas is out of touch with the server, and so may hold edits that only this browser has. */
  canvas: boolean
}

interface UnsentEditsProps {
  unsent: Unsent
  onStay(): void
  onDelete(): void
}

/** Asks before signing out deletes edits that are nowhere but in this browser. */
export function UnsentEdits({ unsent: { files, canvas }, onStay, onDelete }: UnsentEditsProps): ReactNode {
  const places = new Set([...files.map(({ address }) => address.path), ...(canvas ? ['this Canvas'] : [])])
  return (
    <>
      <Notice tone="attention">
        Your edits to {new Intl.ListFormat('en').format(places)} may not be saved yet, and signing out deletes
        them from this browser.
      </Notice>
      {files.map(({ key, address, copy }) => (
        <div key={key}>
          <CopyButton size="sm" text={RoomCopy.textOf(copy)}>
            Copy the text of {fileNameOf(address.path)}
          </CopyButton>
        </div>
      ))}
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
