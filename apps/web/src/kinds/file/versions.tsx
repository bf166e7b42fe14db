import { type FileVersion, listVersions, readVersion, restoreFile } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { History } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../data/workspace/use-answer.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import {
  Button,
  CopyButton,
  EmptyState,
  FormActions,
  Notice,
  Scroller,
  useAction,
} from '../../ui/controls/index.ts'
import { DiffView } from '../../ui/text/diff-view.tsx'
import styles from './versions.module.css'

const causes: Record<FileVersion['replacedBy'], string> = {
  typing: 'Before typing',
  program: 'Before a change on disk',
  wireroom: 'Before an edit through Wireroom',
  restore: 'Before a restore',
  discard: 'Typing that was discarded',
}

const timeOf = (at: string) =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

interface VersionsProps {
  seat: number
  onRestored(): void
}

/** A file's earlier versions, each with what restoring it would change. */
export default function Versions({ seat, onRestored }: VersionsProps): ReactNode {
  const { live } = useWorkspace()
  const versions = useAnswer(listVersions, { seat })
  const [picked, setPicked] = useState<number>()
  const version = picked ?? (isRefusal(versions) ? undefined : versions?.[0]?.id)
  const shown = useAnswer(readVersion, version === undefined ? null : { seat, version })
  const { busy, problem, run } = useAction()

  if (!versions) return <EmptyState loading title="Loading" />
  if (isRefusal(versions)) return <Notice tone="failed">{versions.message}</Notice>
  if (versions.length === 0) {
    return (
      <EmptyState icon={History} title="No earlier versions yet">
        One is kept whenever a program or an agent replaces some of the text, and each minute while people
        type.
      </EmptyState>
    )
  }
  const found = isRefusal(shown) ? undefined : shown
  const failure = problem ?? (isRefusal(shown) ? shown.message : undefined)
  const restore = () => run(() => live.call(restoreFile, { seat, version }), onRestored)
  return (
    <div className={styles.versions}>
      <nav aria-label="Versions">
        {versions.map(({ id, at, replacedBy }) => (
          <button key={id} type="button" aria-current={id === version} onClick={() => setPicked(id)}>
            {causes[replacedBy]}
            <time dateTime={at}>{timeOf(at)}</time>
          </button>
        ))}
      </nav>
      <Scroller label="What restoring changes">{found && <Change diff={found.diff} />}</Scroller>
      <footer>
        {failure && <Notice tone="failed">{failure}</Notice>}
        <FormActions>
          <CopyButton text={found?.text ?? ''} disabled={!found}>
            Copy its text
          </CopyButton>
          <Button variant="primary" disabled={!found || busy} onClick={restore}>
            Restore
          </Button>
        </FormActions>
      </footer>
    </div>
  )
}

function Change({ diff }: { diff: string | undefined }): ReactNode {
  if (diff === undefined)
    return <EmptyState title="Too different to compare">Copy its text to read it.</EmptyState>
  const hunks = diff.indexOf('\n@@')
  return hunks < 0 ? (
    <EmptyState title="The same as the file is now" />
  ) : (
    <DiffView diff={diff.slice(hunks + 1)} />
  )
}
