import type { ReviewComment, ReviewedFile } from '@wireroom/protocol'
import { counted } from '@wireroom/rules'
import { ChevronLeft, ChevronRight, MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { ChangeLetter } from '../../kinds/git/change-letter.tsx'
import { Badge, IconButton, Kbd, Select } from '../../ui/controls/index.ts'
import { showHidden } from '../../ui/controls/show-hidden.ts'
import panes from '../../widgets/card/panes.module.css'
import { fileNameOf, folderOf } from '../../widgets/files/paths.ts'
import styles from './review.module.css'

/** One file of a review. `file` is absent where only comments are left of a change. */
export interface Page {
  path: string
  file?: ReviewedFile
  comments: ReviewComment[]
}

export function pagesOf(files: ReviewedFile[], comments: ReviewComment[]): Page[] {
  const pages = new Map<string, Page>(
    files.map((file) => [file.path, { path: file.path, file, comments: [] }]),
  )
  for (const comment of comments) {
    const page = pages.get(comment.path) ?? { path: comment.path, comments: [] }
    page.comments.push(comment)
    pages.set(page.path, page)
  }
  return [...pages.values()]
}

interface ListProps {
  pages: Page[]
  current: Page
  onPick(path: string): void
}

const reveal = (row: HTMLElement | null) => void row?.scrollIntoView({ block: 'nearest' })

export function FileList({ pages, current, onPick }: ListProps): ReactNode {
  const files = pages.flatMap(({ file }) => file ?? [])
  const total = (of: 'added' | 'removed') => files.reduce((sum, { lines }) => sum + (lines?.[of] ?? 0), 0)
  return (
    <nav className={styles.files} aria-label="Changed files">
      <h3>
        <span className={panes.fill}>{counted(files.length, 'file')}</span>
        <Counts lines={{ added: total('added'), removed: total('removed') }} />
      </h3>
      <div className={panes.scroll}>
        {pages.map(({ path, file, comments }) => (
          <div key={path} className={panes.row}>
            <button
              type="button"
              ref={path === current.path ? reveal : undefined}
              tabIndex={path === current.path ? 0 : -1}
              title={path}
              aria-current={path === current.path}
              onClick={() => onPick(path)}
            >
              <ChangeLetter change={file?.change} />
              <span className={panes.fill}>
                {showHidden(fileNameOf(path))}{' '}
                <span className={panes.faint}>{showHidden(folderOf(path).slice(0, -1))}</span>
              </span>
              {comments.length > 0 && (
                <Badge tone="accent" title={counted(comments.length, 'comment')}>
                  <MessageSquare size={10} />
                  {comments.length}
                </Badge>
              )}
              {file && <Counts lines={file.lines} />}
            </button>
          </div>
        ))}
      </div>
      <p className={panes.foot}>
        <Kbd>J</Kbd>
        <Kbd>K</Kbd> file <Kbd>↑</Kbd>
        <Kbd>↓</Kbd> line <Kbd>Enter</Kbd> comment
      </p>
    </nav>
  )
}

/** The list, where there is no room for it. */
export function FileStepper({
  pages,
  current,
  onPick,
  onTurn,
}: ListProps & { onTurn(by: number): void }): ReactNode {
  const at = pages.indexOf(current)
  const options = pages.map(({ path, comments }, index) => ({
    value: path,
    label: `${index + 1}/${pages.length} · ${showHidden(path)}${comments.length > 0 ? ` (${comments.length})` : ''}`,
  }))
  return (
    <div className={styles.stepper}>
      <Select aria-label="Changed file" value={current.path} options={options} onChange={onPick} />
      <IconButton icon={ChevronLeft} label="Previous file" disabled={at === 0} onClick={() => onTurn(-1)} />
      <IconButton
        icon={ChevronRight}
        label="Next file"
        disabled={at === pages.length - 1}
        onClick={() => onTurn(1)}
      />
    </div>
  )
}

export function Counts({ lines }: Pick<ReviewedFile, 'lines'>): ReactNode {
  if (!lines) return <span className={styles.counts}>binary</span>
  return (
    <span className={styles.counts}>
      {lines.added > 0 && <ins>+{lines.added.toLocaleString('en')}</ins>}
      {lines.removed > 0 && <del>−{lines.removed.toLocaleString('en')}</del>}
    </span>
  )
}
