import { Inbox, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { useMemberships } from '../../data/api/account.ts'
import { useInbox, useRunnerOnline } from '../../data/workspace/hooks.ts'
import { EmptyState, Notice } from '../../ui/controls/index.ts'
import styles from './inbox.module.css'
import { AnsweredItem, OpenItems } from './inbox-item.tsx'
import { UnsentAnswers } from './unsent-answers.tsx'
import { mostWatched, useWaiting } from './waiting.ts'

export default function InboxPanel(): ReactNode {
  const { answered } = useInbox()
  const waiting = useWaiting()
  const online = useRunnerOnline()
  const unwatched = useMemberships().length - 1 - mostWatched
  if (!online && waiting.length === 0) {
    return (
      <EmptyState icon={Unplug} title="The inbox is out of reach">
        It is kept by the runner, and fills again when this page reaches that.
      </EmptyState>
    )
  }
  return (
    <>
      {!online && (
        <Notice icon={Unplug} className={styles.notice}>
          This Workspace's own items are out of reach without its runner.
        </Notice>
      )}
      {unwatched > 0 && (
        <Notice className={styles.notice}>
          The inbox follows {mostWatched} other Workspaces, and leaves out the {unwatched} that you joined
          last.
        </Notice>
      )}
      <OpenItems waiting={waiting} />
      <UnsentAnswers />
      {waiting.length === 0 && (
        <div className={answered.length > 0 ? undefined : styles.alone}>
          <EmptyState icon={Inbox} title="Nothing needs you">
            Permission prompts, questions and held messages arrive here, for everyone at once.
          </EmptyState>
        </div>
      )}
      {answered.length > 0 && <h3 className={styles.heading}>Answered</h3>}
      {answered.map((item) => item.answer && <AnsweredItem key={item.id} item={item} answer={item.answer} />)}
    </>
  )
}
