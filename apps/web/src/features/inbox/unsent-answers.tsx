import type { ReactNode } from 'react'
import { unheard } from '../../data/live/live.ts'
import { useDraftNames } from '../../data/workspace/use-kept-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { answerDraft, answerDrafts, UnsentAnswer } from '../../widgets/drafts/unsent-answer.tsx'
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
