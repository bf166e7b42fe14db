import type { CanvasNode, NodeId } from '@wireroom/graph'
import {
  drivePage,
  type PageState,
  type StatusSummary,
  watchConsole,
  watchPage,
  watchPicture,
} from '@wireroom/protocol'
import { noSuchNode } from '@wireroom/rules'
import type { Gate } from '../../gate/gate.ts'
import { reconcile } from '../../workspace/reconcile.ts'
import { wake } from '../../workspace/wake.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { Operations } from '../operations.ts'
import { replay } from './input.ts'
import { addBrowserOperations } from './operations.ts'
import { clearProfiles } from './profiles.ts'
import { SharedPage } from './shared-page.ts'

const on = ['browser'] as const

export function serveBrowsers(workspace: Workspace, gate: Gate): void {
  const { graph, people, statuses } = workspace
  const pages = new Map<NodeId, SharedPage>()
  clearProfiles(workspace.data).catch((err) => workspace.log.warn({ err }, 'An old profile was not removed'))

  function pageOf({ id, config }: CanvasNode<'browser'>): SharedPage {
    const page =
      pages.get(id) ??
      new SharedPage(
        workspace,
        (now) => statuses.set(id, 'summary', summaryOf(now)),
        () => wake(workspace, id),
      )
    pages.set(id, page)
    page.setHome(config.url?.trim() || undefined, { isHeld: graph.isDormant(id) })
    return page
  }
  reconcile(workspace, on, (id, node) => {
    if (node) return pageOf(node)
    void pages.get(id)?.close()
    pages.delete(id)
  })
  workspace.onStop(() => Promise.all([...pages.values()].map((page) => page.close())))
  addBrowserOperations(new Operations(workspace, gate, 'browser'), pageOf)

  people.stream(watchPage, on, (node, _, sink, { signal }) => pageOf(node).survey.watch(sink, signal))
  people.stream(watchConsole, on, (node, _, sink, { signal }) =>
    pageOf(node).console.board.watch(sink, signal),
  )
  people.stream(watchPicture, on, (node, _, sink, { signal }) => {
    const { screencast, survey } = pageOf(node)
    screencast.watch(sink, signal)
    void survey.refresh()
  })
  // With no barrier, because a person's hand waits on each call.
  people.router.call(
    drivePage,
    ({ node, inputs }) => pages.get(node)?.use(({ page }) => replay(page, inputs)) ?? noSuchNode(node),
  )
}

function summaryOf(page: PageState): StatusSummary | undefined {
  const { state } = page
  if (state === 'failed') return { state, label: 'No Chromium', tone: 'failed', detail: page.problem }
  if (state === 'starting') return { state, label: 'Starting', tone: 'busy' }
  if (page.problem) return { state: 'failed', label: 'Not loaded', tone: 'failed', detail: page.problem }
  return state === 'open'
    ? { state, label: 'Open', tone: 'neutral', detail: page.title || page.url }
    : undefined
}
