// Who needs a person. An agent's own state misses it when the agent waits on a question or an approval.
import type { CanvasNode, NodeId } from '@wireroom/graph'
import type { InboxItem, NodeStatus, StatusSummary } from '@wireroom/protocol'

/** For each Node that waits on the inbox, its oldest open item. The longest waiting come first. */
export function waitingItems(items: Iterable<InboxItem>): Map<NodeId, InboxItem> {
  const waiting = new Map<NodeId, InboxItem>()
  const open = [...items].filter(({ answer }) => !answer).sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
  for (const item of open) {
    const [node] = item.nodes
    if (node !== undefined && !waiting.has(node)) waiting.set(node, item)
  }
  return waiting
}

/** `state` stays the agent's own, since programs read it. */
export function withWaiting(
  summary: StatusSummary | undefined,
  title: string | undefined,
): StatusSummary | undefined {
  if (title === undefined || summary?.tone === 'attention') return summary
  const state = summary?.state ?? 'unknown'
  return { state, label: 'Needs you', tone: 'attention', detail: title } satisfies StatusSummary
}

/** The Nodes that need a person: those in the inbox, the longest waiting first, and then the rest. */
export function needingNodes(
  waiting: Map<NodeId, InboxItem>,
  statuses: ReadonlyMap<NodeId, NodeStatus>,
): NodeId[] {
  const amber = [...statuses].filter(([, { summary }]) => summary?.tone === 'attention').map(([id]) => id)
  return [...new Set([...waiting.keys(), ...amber])]
}

const urgency: StatusSummary['tone'][] = ['attention', 'failed', 'busy', 'good', 'neutral']

interface RosterEntry {
  id: NodeId
  label: string
  summary: StatusSummary | undefined
  tone: StatusSummary['tone']
  inInbox: boolean
}

export function rosterOf(
  agents: Pick<CanvasNode, 'id' | 'label'>[],
  statuses: ReadonlyMap<NodeId, NodeStatus>,
  waiting: Map<NodeId, InboxItem>,
): RosterEntry[] {
  const queue = needingNodes(waiting, statuses)
  return agents
    .map(({ id, label }) => {
      const summary = withWaiting(statuses.get(id)?.summary, waiting.get(id)?.title)
      return { id, label, summary, tone: summary?.tone ?? 'neutral', inInbox: waiting.has(id) }
    })
    .sort(
      (a, b) =>
        urgency.indexOf(a.tone) - urgency.indexOf(b.tone) ||
        queue.indexOf(a.id) - queue.indexOf(b.id) ||
        a.label.localeCompare(b.label, undefined, { numeric: true }),
    )
}
