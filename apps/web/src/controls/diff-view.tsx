import clsx from 'clsx'
import { useMemo, useState } from 'react'
import { Button } from './button.tsx'
import { readDiff } from './diff-lines.ts'
import styles from './diff-view.module.css'

const linesAtOnce = 2000

/** Draws a unified diff, of one file or many. */
export function DiffView({ diff, className }: { diff: string; className?: string }) {
  const lines = useMemo(() => readDiff(diff), [diff])
  const [shown, setShown] = useState(linesAtOnce)
  return (
    <div className={clsx(styles.diff, className)}>
      {lines.slice(0, shown).map(({ type, text, before, after }, index) => (
        <div key={index} className={styles.line} data-type={type}>
          <span data-number={before} />
          <span data-number={after} />
          {type === 'header' || type === 'hunk' ? (
            <code>{text}</code>
          ) : (
            <code>
              <b>{text.slice(0, 1)}</b>
              {text.slice(1)}
            </code>
          )}
        </div>
      ))}
      {lines.length > shown && (
        <Button size="sm" className={styles.more} onClick={() => setShown(shown + linesAtOnce)}>
          Show more ({(lines.length - shown).toLocaleString('en')} lines left)
        </Button>
      )}
    </div>
  )
}
