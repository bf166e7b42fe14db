import type { Diff } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { KeyRound } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { EmptyState, Notice } from '../../ui/controls/index.ts'
import { showHidden } from '../../ui/controls/show-hidden.ts'
import { DiffView } from '../../ui/text/diff-view.tsx'
import panes from '../../widgets/card/panes.module.css'
import { filesOf } from './diff-files.ts'
import styles from './git.module.css'
import { secretsNote } from './secrets-note.ts'

const filesShown = 100

export function Patch({ answer }: { answer: Diff | Refusal | undefined }): ReactNode {
  const diff = isRefusal(answer) ? undefined : answer?.diff
  const files = useMemo(() => filesOf(diff ?? ''), [diff])
  if (!answer) return <EmptyState loading title="Reading" />
  if (isRefusal(answer)) {
    return (
      <Notice tone="failed" className={panes.notice}>
        {answer.message}
      </Notice>
    )
  }
  return (
    <>
      {answer.withheld && (
        <Notice icon={KeyRound} className={panes.notice}>
          {secretsNote('Shown only to editors', answer.withheld)}
        </Notice>
      )}
      {files.slice(0, filesShown).map(({ name, body }, index) => (
        <section key={index} className={styles.file}>
          <h4>{showHidden(name)}</h4>
          {body && <DiffView diff={body} />}
        </section>
      ))}
      {(answer.limited || files.length > filesShown) && (
        <Notice className={panes.notice}>The rest is too long to show here.</Notice>
      )}
    </>
  )
}
