import type { Fields, NodeId } from '@wireroom/graph'
import { checkSourceGuardrails } from '../decide/guardrails.ts'
import { type Refusal, refuse } from '../refusal.ts'
import type { BatchContext } from './context.ts'
import { checkPathChoice } from './settings.ts'

/** Adopts the file at `config.path`, or plans a new one and sets `config.path` to it. */
export function planSpecFile(
  context: BatchContext,
  node: NodeId,
  title: string,
  config: Fields,
  body?: string,
): Refusal | undefined {
  const { agent, graph, effects, newFiles } = context
  const worktree = config.worktree as string | undefined
  const sources = context.sources.in(worktree)
  const chosen = config.path as string | undefined
  const path =
    chosen ?? freePath(title, (each) => sources.resolve(each).exists === true || newFiles.has(each))
  const exists = newFiles.has(path) || sources.resolve(path).exists

  if (chosen !== undefined && body === undefined && exists === false) {
    return refuse(
      'not_found',
      `There is no file "${path}". Leave path out, or give a body, to make a new one.`,
    )
  }
  if (body !== undefined && exists) {
    return refuse(
      'conflict',
      `"${path}" exists, and body is only for a new file. Leave body out to adopt it.`,
    )
  }
  const refusal =
    (chosen === undefined ? checkPathChoice(context, path, worktree) : undefined) ??
    (agent === undefined ? undefined : checkSourceGuardrails(graph, agent, path, sources))
  if (refusal) return refusal

  config.path = path
  const adopts = chosen !== undefined && body === undefined
  if (!adopts) newFiles.add(path)
  effects.push(adopts ? { type: 'adopt_spec', node, path } : { type: 'new_spec', node, path, title, body })
}

function freePath(title: string, isTaken: (path: string) => boolean): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['specification']
  const stem = `docs/${[...words.join('-').normalize()].slice(0, 60).join('')}`
  for (let count = 1; ; count++) {
    const path = `${stem}${count === 1 ? '' : `-${count}`}.md`
    if (!isTaken(path)) return path
  }
}
