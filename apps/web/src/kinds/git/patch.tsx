import type { Diff } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { KeyRound } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { DiffView } from '../../controls/diff-view.tsx'
import { EmptyState, Notice } from '../../controls/index.ts'
import panes from '../panes.module.css'
import styles from './git.module.css'
import { secretsNote } from './secrets-note.ts'

const filesShown = 100

/** A diff's files, each with its name and without the lines that only git needs. */
function filesOf(diff: string): { name: string; body: string }[] {
  return diff
    .split(/^diff --(?:git|cc) /m)
    .slice(1)
    .map((part) => {
      const hunks = part.search(/^@@/m)
      const [title = '', ...head] = part.slice(0, hunks < 0 ? undefined : hunks).split('\n')
      const notes = head.filter((line) => /^(rename from|(old|new) mode|deleted file|Binary)/.test(line))
      const name = /^a\/(.*) b\/\1$/.exec(title)?.[1] ?? title.replace(/^.* "?b\//, '')
      return { name, body: [...notes, ...(hunks < 0 ? [] : [part.slice(hunks)])].join('\n') }
    })
}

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
          <h4>{name}</h4>
          {body && <DiffView diff={body} />}
        </section>
      ))}
      {(answer.limited || files.length > filesShown) && (
        <Notice className={panes.notice}>The rest is too long to show here.</Notice>
      )}
    </>
  )
}
