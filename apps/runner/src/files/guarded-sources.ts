import { Multimap, type NodeId, pathOf } from '@wireroom/graph'
import { guardrailsOf } from '@wireroom/rules'
import type { Workspace } from '../workspace/workspace.ts'
import { Baselines } from './baselines.ts'
import type { Files } from './files.ts'
import { GuardedSource } from './guarded-source.ts'

/** Watches the source of every File and Specification that carries a Guardrail for some agent. */
export function watchGuardedSources(workspace: Workspace, files: Files): void {
  const { graph, store } = workspace
  const baselines = new Baselines(store)
  const watched = new Map<string, { source: GuardedSource; aborter: AbortController }>()
  let due = false

  function update(): void {
    due = false
    const nodesAt = new Multimap<string, NodeId>()
    const paths = new Set<string>()
    for (const { node } of graph.ofKind('agent').flatMap(({ id }) => guardrailsOf(graph, id))) {
      const path = pathOf(node)
      if (path === undefined) continue
      paths.add(path)
      nodesAt.toggle(path, node.id, true)
    }

    const lifted = [...watched.keys()].filter((path) => !paths.has(path))
    for (const path of lifted) {
      watched.get(path)?.aborter.abort()
      watched.delete(path)
    }
    if (lifted.length > 0) baselines.keepOnly([...paths])

    for (const path of paths) {
      const known = watched.get(path)?.source
      const aborter = new AbortController()
      const source = known ?? new GuardedSource(workspace, files, baselines, path, aborter.signal)
      source.nodes = [...nodesAt.get(path)]
      if (known) continue
      watched.set(path, { source, aborter })
      source.review()
    }
  }

  update()
  baselines.keepOnly([...watched.keys()])
  graph.subscribe(({ access }) => {
    if (access && !due) queueMicrotask(update)
    due ||= access
  })
  files.on('writing', (write) => {
    for (const { source } of watched.values()) source.expect(write)
  })
  // A file that is moved and edited at once is still compared with what it was.
  files.on('moved', (from, to) => {
    const baseline = baselines.get(from)
    if (baseline && !watched.has(to)) baselines.set(to, { ...baseline, real: files.real(to) })
  })
}
