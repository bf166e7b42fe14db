import type { NodeId } from '@wireroom/graph'
import type { StatusSummary } from '@wireroom/protocol'
import { Bot, FileDiff, Inbox } from 'lucide-react'
import type { ReactNode } from 'react'
import { isPhone, useFrame } from '../../data/frame/frame-context.ts'
import { reviewedAgent } from '../../data/frame/review-state.ts'
import { rosterOf, waitingItems } from '../../data/live/attention.ts'
import { useInbox } from '../../data/workspace/hooks.ts'
import { useLatestAction } from '../../data/workspace/use-latest-action.ts'
import { useGraph, useWorkspace } from '../../data/workspace/workspace.ts'
import { ContinueButton } from '../../kinds/agent/continue-button.tsx'
import { Badge, EmptyState, IconButton, TimeAgo } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { OpenItems } from '../inbox/inbox-item.tsx'
import { useWaiting } from '../inbox/waiting.ts'
import styles from './agents.module.css'
import { ContinueAll } from './continue-all.tsx'
import { ReachButton } from './reach-button.tsx'

export default function AgentsPanel(): ReactNode {
  const { showNode, setPanel } = useFrame()
  const { open } = useInbox()
  const waiting = useWaiting()
  const agents = useGraph((graph) => graph.ofKind('agent').map(({ id, label }) => ({ id, label })))
  const roster = rosterOf(agents, useCell(useWorkspace().live.statuses), waitingItems(open))
  if (roster.length === 0) {
    return (
      <EmptyState icon={Bot} title="No agents yet">
        Add a Coding Agent to the Canvas, and it is listed here. Those that need you come first.
      </EmptyState>
    )
  }
  return (
    <>
      {isPhone() && <OpenItems waiting={waiting} />}
      <ContinueAll count={roster.filter(({ summary }) => summary?.state === 'interrupted').length} />
      <ul className={styles.list} aria-label="Coding Agents">
        {roster.map(({ id, label, summary, tone, inInbox }) => (
          <li key={id} data-tone={tone}>
            <button type="button" className={styles.agent} onClick={() => showNode(id)}>
              <strong>{label}</strong>
              <Badge tone={tone} dot>
                {summary?.label ?? 'Unknown'}
              </Badge>
              <AgentActivity id={id} summary={summary} />
            </button>
            <div className={styles.buttons}>
              {inInbox && !isPhone() && (
                <IconButton icon={Inbox} label={`Answer ${label}`} onClick={() => setPanel('Inbox')} />
              )}
              <ContinueButton node={id} label={`Continue ${label}`} />
              <ReachButton id={id} label={label} />
              <IconButton
                icon={FileDiff}
                label={`Review changes of ${label}`}
                onClick={() => reviewedAgent.set(id)}
              />
            </div>
          </li>
        ))}
      </ul>
    </>
  )
}

/** The agent's task, and its latest action where that is news. An idle agent's action says how its task ended. */
function AgentActivity({ id, summary }: { id: NodeId; summary: StatusSummary | undefined }): ReactNode {
  const agentAction = useLatestAction(id)
  const task =
    agentAction && summary?.state === 'idle' && summary.tone !== 'attention' ? undefined : summary?.detail
  return (
    <>
      {task && <span className={styles.task}>{task}</span>}
      {agentAction && !(task && agentAction.summary.endsWith(task)) && (
        <span className={styles.agentAction} data-refused={agentAction.refused}>
          <span>{agentAction.line}</span>
          <TimeAgo at={agentAction.at} />
        </span>
      )}
    </>
  )
}
