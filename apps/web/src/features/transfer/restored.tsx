import { openGraph } from '@wireroom/rules'
import { Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { clearDocument, IndexeddbPersistence } from 'y-indexeddb'
import * as Y from 'yjs'
import { account } from '../../data/api/account.ts'
import { type Copy, databaseOf } from '../../data/workspace/copies.ts'
import { Button } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { Screen } from '../../widgets/screen/screen.tsx'
import { downloadCanvas } from './files.ts'

interface RestoredProps {
  /** All that is known is that the server was restored once, and does not have this Canvas now. */
  mayBeDeleted?: boolean
  onDownload(): void
  children: ReactNode
}

export function RestoredScreen({ mayBeDeleted, onDownload, children }: RestoredProps): ReactNode {
  return (
    <Screen
      title={
        mayBeDeleted ? 'This browser holds an older Canvas' : 'This Workspace was restored from a backup'
      }
    >
      <p>
        {mayBeDeleted
          ? 'It is from before the server was restored from a backup, or its Workspace has been deleted.'
          : 'This browser holds the Canvas as it was before that, which will not merge back.'}{' '}
        Download it if it has work that you need. An editor can import the file.
      </p>
      <Button size="lg" icon={Download} onClick={onDownload}>
        Download this copy
      </Button>
      {children}
    </Screen>
  )
}

export function LeftCopy({ copy, onGone }: { copy: Copy; onGone(): void }): ReactNode {
  const me = useCell(account)
  const isSignedIn = typeof me === 'object'
  const membership = isSignedIn ? me.workspaces.find(({ id }) => id === copy.workspace) : undefined
  const [asking, setAsking] = useState(false)
  const [saved, setSaved] = useState(false)

  async function save() {
    const doc = new Y.Doc()
    await new IndexeddbPersistence(databaseOf(copy), doc).whenSynced
    downloadCanvas(membership?.name ?? 'Canvas', openGraph(doc))
    doc.destroy()
    setSaved(true)
  }

  function discard() {
    if (!saved && !asking) return setAsking(true)
    void clearDocument(databaseOf(copy))
    onGone()
  }

  return (
    <RestoredScreen mayBeDeleted={!membership} onDownload={save}>
      <Button size="lg" variant={saved ? 'primary' : asking ? 'danger' : 'ghost'} onClick={discard}>
        {saved ? 'Continue' : asking ? 'Discard it for good' : 'Discard it and continue'}
      </Button>
      {!isSignedIn && <p>If a restore signed you out, whoever ran it has a sign-in link for you.</p>}
    </RestoredScreen>
  )
}
