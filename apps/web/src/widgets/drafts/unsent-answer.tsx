import clsx from 'clsx'
import type { ReactNode } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { Button, CopyButton } from '../../ui/controls/index.ts'
import styles from './unsent-answer.module.css'

export const answerDrafts = 'answer.'

/** Names the draft for an inbox item, or for a held message, which the inbox and Messages share. */
export const answerDraft = (id: string): string => answerDrafts + id

interface UnsentAnswerProps {
  name: string
  /** The answer that did go. A draft that says the same is not shown. */
  sent?: string
  className?: string
}

/** What the person had typed for something that no longer waits. */
export function UnsentAnswer({ name, sent, className }: UnsentAnswerProps): ReactNode {
  const { text, discard } = useKeptDraft(name)
  if (!text?.trim() || text === sent) return null
  return (
    <section className={clsx(styles.unsent, className)} aria-label="Not sent">
      <p>
        <strong>Not sent.</strong> It was answered or withdrawn meanwhile.
      </p>
      <blockquote>{text}</blockquote>
      <div>
        <CopyButton size="sm" text={text} />
        <Button size="sm" variant="ghost" onClick={discard}>
          Discard
        </Button>
      </div>
    </section>
  )
}
