import { Inbox, Unplug } from 'lucide-react'
import { EmptyState } from '../../controls/index.ts'
import { useInbox, useRunnerOnline } from '../../live/hooks.ts'
import styles from './inbox.module.css'
import { AnsweredItem, OpenItem } from './inbox-item.tsx'

export default function InboxPanel() {
  const { open, answered } = useInbox()
  if (!useRunnerOnline()) {
    return (
      <EmptyState icon={Unplug} title="The inbox is out of reach">
        It is kept by the runner, and fills again when this page reaches that.
      </EmptyState>
    )
  }
  return (
    <>
      {open.map((item, position) => (
        <OpenItem key={item.id} item={item} position={position} />
      ))}
      {open.length === 0 && (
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
