import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Graph, NodeId } from '@wireroom/graph'
import { type ActivityEvent, type AgentDeed, type Router, watchDeeds } from '@wireroom/protocol'
import { clip, nameOf } from '@wireroom/rules'
import type { Activity } from '../link/activity.ts'
import type { Store } from '../store/store.ts'

/** However fast the agents call, a page hears of it this often at most. */
const beatMs = 200
const longestSummary = 120

/** What each agent has just done, in brief. Every page follows this, where the log itself would flood it. */
export function serveDeeds(router: Router, activity: Pick<Activity, 'on'>, graph: Graph, store: Store): void {
  store.migrate('deeds', ['CREATE TABLE deeds (agent TEXT PRIMARY KEY, deed TEXT NOT NULL) STRICT'])
  const put = store.db.prepare('REPLACE INTO deeds VALUES (?, ?)')
  const remove = store.db.prepare('DELETE FROM deeds WHERE agent = ?')
  const stored = store.db.prepare<[], string>('SELECT deed FROM deeds ORDER BY rowid').pluck().all()
  const latest = new Map<NodeId, AgentDeed>(
    stored.map((json) => JSON.parse(json) as AgentDeed).map((deed) => [deed.agent, deed]),
  )
  function forgetDeleted(ids: Iterable<NodeId>): void {
    for (const id of ids) if (!graph.node(id) && latest.delete(id)) store.eventually(() => remove.run(id))
  }
  forgetDeleted(latest.keys())
  const news = new EventEmitter<{ deed: [AgentDeed] }>().setMaxListeners(0)

  activity.on('event', ({ actor, at, node, summary, refused }: ActivityEvent) => {
    if (actor.type !== 'agent' || !graph.node(actor.id)) return
    // The line is short, and a Node's label says more than its kind.
    const target = graph.node(node ?? '')
    const brief = target ? summary.split(nameOf(target)).join(`"${target.label}"`) : summary
    const deed = { agent: actor.id, at, node, summary: clip(brief, longestSummary), refused: !!refused }
    latest.set(deed.agent, deed)
    store.eventually(() => put.run(deed.agent, JSON.stringify(deed)))
    news.emit('deed', deed)
  })
  graph.subscribe(({ nodes }) => forgetDeleted(nodes))

  router.stream(watchDeeds, (_, sink, { signal }) => {
    const waiting = new Map<string, AgentDeed>()
    async function sendSoon() {
      await Promise.all([sleep(beatMs), sink.room()])
      sink.send([...waiting.values()])
      waiting.clear()
    }
    function gather(deed: AgentDeed) {
      if (waiting.size === 0) void sendSoon()
      const key = `${deed.agent} ${deed.node} ${deed.refused}`
      // A Map keeps a key's first place, and the newest deed must come last.
      waiting.delete(key)
      waiting.set(key, deed)
    }
    sink.send([...latest.values()])
    news.on('deed', gather)
    signal.addEventListener('abort', () => news.off('deed', gather))
  })
}
