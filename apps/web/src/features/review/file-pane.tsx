import type { NodeId } from '@wireroom/graph'
import { addComment, type ReviewComment, reviewDiff } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useMemo } from 'react'
import { useRunnerOnline } from '../../data/workspace/hooks.ts'
import { useAnswer } from '../../data/workspace/use-answer.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Badge, EmptyState, Notice } from '../../ui/controls/index.ts'
import { showHidden } from '../../ui/controls/show-hidden.ts'
import { type DiffLine, readDiff } from '../../ui/text/diff-lines.ts'
import { DiffView, linesAtOnce } from '../../ui/text/diff-view.tsx'
import { type Spot, spotOf } from './begun-comments.ts'
import { Comment } from './comment.tsx'
import { CommentForm } from './comment-form.tsx'
import { Counts, type Page } from './file-list.tsx'
import { readable } from './readable.ts'
import styles from './review.module.css'
import { type PlacedComment, useBegunComments } from './use-begun-comments.ts'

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
  const lines = useMemo(() => readDiff(diff), [diff])
  const drawn = useMemo(() => new Set(lines.slice(0, linesAtOnce).map(spotOf).map(keyOf)), [lines])
  const begun = useBegunComments(node, path, lines)

  const isInline = (comment: ReviewComment) => !comment.outdated && drawn.has(keyOf(comment))
  const inline = comments.filter(isInline)
  const isLoading = file && !answer
  const [firstSpot] = [...drawn].filter(Boolean)

  function form({ id, text, place, anchor }: PlacedComment) {
    const toLine = () =>
      document.querySelector<HTMLElement>(`[data-spot="${keyOf(place) ?? firstSpot}"]`)?.focus()
    const close = () => {
      toLine()
      begun.discard(id)
    }
    return (
      <div key={id} className={styles.comment}>
        {!place && <p>Its line has changed. Choose the line that it belongs to now.</p>}
        {!place && anchor && <pre>{showHidden(anchor.quote)}</pre>}
        <CommentForm
          autoFocus={id === begun.current}
          text={text}
          action="Add comment"
          save={place && (() => live.call(addComment, { node, path, version, ...place, text }))}
          onType={(typed) => begun.type(id, typed)}
          onLeave={text ? toLine : close}
          onDone={close}
        />
      </div>
    )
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
        onClick={() => begun.begin(line)}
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
        {begun.comments.filter(({ place }) => place && keyOf(place) === key).map(form)}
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
      {!isLoading && begun.comments.filter(({ place, text }) => !place && text).map(form)}
      {diff && <DiffView diff={diff} gutter={gutter} below={below} />}
    </section>
  )
}
