import type { Placeholder } from '@wireroom/graph'
import type { StatusSummary } from '@wireroom/protocol'
import { useMemo } from 'react'
import { useSelection } from '../../ui/state/use-cell.ts'
import { waitingItems, withWaiting } from '../live/attention.ts'
import { useStatus } from './hooks.ts'
import { useWorkspace } from './workspace.ts'

/** What a card says of its Node. An agent with an open inbox item needs a person, whatever its state. */
export function useSummary({ id, kind }: Pick<Placeholder, 'id' | 'kind'>): StatusSummary | undefined {
  const summary = useStatus(id)?.summary
  const title = useSelection(useWorkspace().live.inbox, (inbox) =>
    kind === 'agent' ? waitingItems(inbox.values()).get(id)?.title : undefined,
  )
  return useMemo(() => withWaiting(summary, title), [summary, title])
}
