import type { ReactNode } from 'react'
import { useDraftNames } from '../../document/use-kept-draft.ts'
import { useWorkspace } from '../../document/workspace.ts'
import { unheard } from '../../live/live.ts'
import { useCell } from '../../state/use-cell.ts'
import { answerDraft, answerDrafts, UnsentAnswer } from '../unsent-answer.tsx'
import styles from './inbox.module.css'

/** The replies and edits whose items someone else has answered, or an agent has withdrawn. */
export function UnsentAnswers(): ReactNode {
  const inbox = useCell(useWorkspace().live.inbox)
  const names = useDraftNames(answerDrafts)
  if (inbox === unheard) return null
  const items = new Map([...inbox.values()].map((item) => [answerDraft(item.message ?? item.id), item]))
  return names.map((name) => {
    const item = items.get(name)
    const waits = item && !item.answer
    return (
      !waits && <UnsentAnswer key={name} name={name} sent={item?.answer?.text} className={styles.notice} />
    )
  })
}
