import type { NodeId } from '@wireroom/graph'
import { addComment, type ReviewComment, reviewDiff } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useMemo, useState } from 'react'
import { type DiffLine, readDiff } from '../controls/diff-lines.ts'
import { DiffView, linesAtOnce } from '../controls/diff-view.tsx'
import { Badge, EmptyState, Notice } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { useRunnerOnline } from '../live/hooks.ts'
import { useAnswer } from '../live/use-answer.ts'
import { showHidden } from '../panels/inbox/show-hidden.ts'
import { Comment, CommentForm } from './comment.tsx'
import { Counts, type Page } from './file-list.tsx'
import { readable } from './readable.ts'
import styles from './review.module.css'

type Spot = Pick<ReviewComment, 'side' | 'line'>

function spotOf({ before, after }: DiffLine): Spot | undefined {
  if (after !== undefined) return { side: 'new', line: after }
  return before === undefined ? undefined : { side: 'old', line: before }
}
const keyOf = (spot?: Spot) => spot && `${spot.side}${spot.line}`

/** Moves the focus to the next or previous line, and says whether there was one. */
export function stepLine(within: HTMLElement, by: number): boolean {
  const lines = [...within.querySelectorAll<HTMLElement>('[data-spot]')]
  const at = lines.indexOf(document.activeElement as HTMLElement)
  const next = lines[at < 0 ? 0 : at + by]
  next?.focus()
  return next !== undefined
}

export function FilePane({ node, version, page }: { node: NodeId; version: string; page: Page }): ReactNode {
  const { path, file, comments } = page
  const { live, canEdit } = useWorkspace()
  const answer = useAnswer(reviewDiff, file ? { node, version, path } : null, useRunnerOnline())
  const hunks = isRefusal(answer) ? undefined : answer
  const diff = useMemo(() => readable(hunks?.diff ?? ''), [hunks])
  const drawn = useMemo(() => new Set(readDiff(diff).slice(0, linesAtOnce).map(spotOf).map(keyOf)), [diff])
  // A line's number means another line in another version, so the form closes with its own.
  const [opened, setOpened] = useState<Spot & { version: string }>()
  const writingAt = opened?.version === version ? opened : undefined

  const isInline = (comment: ReviewComment) => !comment.outdated && drawn.has(keyOf(comment))
  const inline = comments.filter(isInline)
  const isLoading = file && !answer
  const [firstSpot] = [...drawn].filter(Boolean)

  function closeForm(): void {
    document.querySelector<HTMLElement>(`[data-spot="${keyOf(writingAt)}"]`)?.focus()
    setOpened(undefined)
  }
  function gutter(line: DiffLine) {
    const spot = spotOf(line)
    if (!spot || !canEdit) return null
    return (
      <button
        type="button"
        className={styles.gutter}
        data-spot={keyOf(spot)}
        tabIndex={keyOf(spot) === firstSpot ? 0 : -1}
        aria-label={`Comment on ${spot.side === 'old' ? 'removed ' : ''}line ${spot.line}`}
        onClick={() => setOpened({ ...spot, version })}
      />
    )
  }
  function below(line: DiffLine) {
    const key = keyOf(spotOf(line))
    return (
      <>
        {inline
          .filter((comment) => keyOf(comment) === key)
          .map((comment) => (
            <Comment key={comment.id} node={node} comment={comment} />
          ))}
        {writingAt && keyOf(writingAt) === key && (
          <div className={styles.comment}>
            <CommentForm
              draft={`${node}.${path}`}
              action="Add comment"
              save={(text) => live.call(addComment, { node, path, ...writingAt, text })}
              onClose={closeForm}
            />
          </div>
        )}
      </>
    )
  }

  return (
    <section className={styles.pane} aria-label="Diff">
      <h3>
        <code>{showHidden(file?.from ? `${file.from} → ${path}` : path)}</code>
        {file?.uncommitted && <Badge>Uncommitted</Badge>}
        {file && <Counts lines={file.lines} />}
      </h3>
      {file?.note && <Notice>{file.note}</Notice>}
      {!file && <Notice>This file no longer differs from the base.</Notice>}
      {isRefusal(answer) && <Notice tone="failed">{answer.message}</Notice>}
      {hunks?.diff === '' && !file?.note && (
        <Notice>{hunks.binary ? 'A binary file, which cannot be shown.' : 'No line has changed.'}</Notice>
      )}
      {hunks?.limited && <Notice tone="attention">This diff is cut at 1 MB. Read the rest with git.</Notice>}
      {isLoading ? (
        <EmptyState loading title="Reading" />
      ) : (
        comments
          .filter((comment) => !isInline(comment))
          .map((comment) => <Comment key={comment.id} node={node} comment={comment} quoted />)
      )}
      {diff && <DiffView diff={diff} gutter={gutter} below={below} />}
    </section>
  )
}
