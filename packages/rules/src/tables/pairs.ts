import { Graph, type Kind, kindNames, kinds } from '@wireroom/graph'
import type { Doc } from 'yjs'

/** Each leaves reading, and blocks changes for one agent. */
export const guardrails = {
  specification_read_only: { blocks: 'changes to its status, outputs, Markdown and name' },
  sticky_note_read_only: { blocks: 'appending to it and replacing it' },
  terminal_read_only: { blocks: 'changes to its session, process, input and variables' },
  file_read_only: { blocks: 'changes to its source' },
} as const
export type Guardrail = keyof typeof guardrails

export interface PairRule {
  kinds: readonly [Kind, Kind]
  guardrail?: Guardrail
  /** The Connection exports the first Node's path to the Terminal, under a variable name. */
  env?: 'required'
  connectors?: true
  /** The Connection selects the Schedule's one target. */
  target?: true
}

/** Every pair that may be wired directly. A pair that is absent is refused. */
export const pairs: readonly PairRule[] = [
  { kinds: ['agent', 'spec'], guardrail: 'specification_read_only' },
  { kinds: ['agent', 'note'], guardrail: 'sticky_note_read_only' },
  { kinds: ['agent', 'terminal'], guardrail: 'terminal_read_only' },
  { kinds: ['agent', 'file'], guardrail: 'file_read_only' },
  { kinds: ['agent', 'agent'], connectors: true },
  { kinds: ['spec', 'terminal'], env: 'required' },
  { kinds: ['file', 'terminal'], env: 'required' },
  { kinds: ['schedule', 'agent'], target: true },
  { kinds: ['schedule', 'terminal'], target: true },
  ...kindNames
    .filter((kind) => kinds[kind].family === 'tool')
    .map((tool): PairRule => ({ kinds: ['agent', tool], connectors: true })),
]

export function pairOf(a: Kind, b: Kind): PairRule | undefined {
  return pairs.find(({ kinds: [x, y] }) => (x === a && y === b) || (x === b && y === a))
}

export function guardrailFor(kind: Kind): Guardrail | undefined {
  return pairOf('agent', kind)?.guardrail
}

export function takesOneConnection(kind: Kind): boolean {
  return pairs.some((pair) => pair.target && pair.kinds[0] === kind)
}

/** Why two kinds do not join, with a route that works. */
export function explainUnsupported(a: Kind, b: Kind): string {
  const refused = `A ${kinds[a].title} and a ${kinds[b].title} cannot be wired directly.`
  return takesOneConnection(a) || takesOneConnection(b)
    ? `${refused} Wire the Schedule to a Coding Agent or a Terminal; a Coding Agent can be wired to any Node.`
    : `${refused} Wire each of them to a Coding Agent, which then reaches both.`
}

/** The read model of a document, under these rules. */
export function openGraph(doc: Doc): Graph {
  return new Graph(doc, { joins: (a, b) => pairOf(a, b) !== undefined, takesOneConnection })
}
