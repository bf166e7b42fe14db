import { Bot, FileDiff, Inbox, KeyRound } from 'lucide-react'
import { Badge, EmptyState, IconButton } from '../../controls/index.ts'
import { useGraph, useWorkspace } from '../../document/workspace.ts'
import { isPhone, useFrame } from '../../frame/frame-context.ts'
import { rosterOf, waitingItems } from '../../live/attention.ts'
import { useInbox } from '../../live/hooks.ts'
import { reviewedAgent } from '../../review/state.ts'
import { useCell } from '../../state/use-cell.ts'
import { OpenItems } from '../inbox/inbox-item.tsx'
import { useWaiting } from '../inbox/waiting.ts'
import styles from './agents.module.css'

export default function AgentsPanel() {
  const { canvas, showNode, setPanel } = useFrame()
  const { open } = useInbox()
  const waiting = useWaiting()
  const agents = useGraph((graph) => graph.ofKind('agent').map(({ id, label }) => ({ id, label })))
  const roster = rosterOf(agents, useCell(useWorkspace().live.statuses), waitingItems(open))
  if (roster.length === 0) {
    return (
      <EmptyState icon={Bot} title="No agents yet">
        Every Coding Agent on the Canvas is listed here, with those that need you first.
      </EmptyState>
    )
  }
  return (
    <>
      {isPhone() && <OpenItems waiting={waiting} />}
      <ul className={styles.list} aria-label="Coding Agents">
        {roster.map(({ id, label, summary, tone, inInbox }) => (
          <li key={id} data-tone={tone}>
            <button type="button" className={styles.agent} onClick={() => showNode(id)}>
              <strong>{label}</strong>
              <Badge tone={tone} dot>
                {summary?.label ?? 'Unknown'}
              </Badge>
              {summary?.detail && <span className={styles.task}>{summary.detail}</span>}
            </button>
            {inInbox && (
              <IconButton icon={Inbox} label={`Answer ${label}`} onClick={() => setPanel('Inbox')} />
            )}
            <IconButton
              icon={FileDiff}
              label={`Review changes of ${label}`}
              onClick={() => reviewedAgent.set(id)}
            />
            <IconButton
              icon={KeyRound}
              label={`Access of ${label}`}
              onClick={() => {
                canvas?.showNode(id)
                setPanel('Access')
              }}
            />
          </li>
        ))}
      </ul>
    </>
  )
}
