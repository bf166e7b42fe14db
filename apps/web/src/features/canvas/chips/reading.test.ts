import type { Graph } from '@wireroom/graph'
import { asAgent, fork, merge, mustApply, sketch } from '@wireroom/rules/sketch'
import { expect, test } from 'vitest'
import { pairBetween, readingOf } from './reading.ts'

const read = (graph: Graph, a: string, b: string) => {
  const pair = pairBetween(graph.node(a), graph.node(b))
  return pair && readingOf(graph, pair)
}

test.each([
  ['builder - terminal', { label: 'execute', full: 'execute, asks first', mark: 'asks' }],
  ['builder -ro- terminal', { label: 'read-only', mark: 'guarded' }],
  ['builder - note', { label: 'read-write' }],
  ['file -$SQL- terminal', { label: '$SQL' }],
  ['schedule - builder', { label: 'target' }],
  ['builder - git', { label: 'git-log', full: 'git-log' }],
  ['builder -[]- git', { label: 'no access', mark: 'void' }],
  [
    'builder -[git-log git-commit?]- git',
    { label: 'git-commit +1', full: 'git-log, git-commit, asks first', mark: 'asks' },
  ],
  ['builder - reviewer', { label: 'agent-send', full: 'agent-send' }],
  ['builder -[agent-delegate]- reviewer', { label: 'agent-delegate', full: 'agent-delegate' }],
])('%s reads the same from either end', (drawing, reading) => {
  const graph = sketch(drawing)
  const [a, b] = graph.nodes.keys()
  expect([read(graph, a, b), read(graph, b, a)]).toEqual([reading, reading])
})

test("an agent's wire reads read-only under the Guardrail of the agent that created it", () => {
  const graph = sketch('builder -ro- note', { builder: { allowEditing: true } })
  const { refs } = mustApply(
    graph,
    [
      { op: 'create', ref: 'helper', kind: 'agent', label: 'Helper' },
      { op: 'connect', a: '$helper', b: 'note' },
    ],
    asAgent('builder'),
  )
  expect(read(graph, refs.helper, 'note')).toMatchObject({ label: 'read-only' })
})

test('a wire that a conflict has left without effect says so', () => {
  const here = sketch('file, file2, terminal, schedule, builder')
  const there = fork(here)
  mustApply(here, [
    { op: 'connect', a: 'file', b: 'terminal', env: 'SQL' },
    { op: 'connect', a: 'schedule', b: 'terminal' },
  ])
  mustApply(there, [
    { op: 'connect', a: 'file2', b: 'terminal', env: 'SQL' },
    { op: 'connect', a: 'schedule', b: 'builder' },
  ])
  merge(here, there)
  expect(read(here, 'file', 'terminal')).toMatchObject({ full: '$SQL, not exported', mark: 'void' })
  expect(read(here, 'schedule', 'builder')).toEqual({ label: 'no target', mark: 'void' })
})

test('a Guardrail whose wire was cut reads read-only only while another path leads there', () => {
  const graph = sketch('builder -ro- note, builder - reviewer, reviewer - note')
  mustApply(graph, [{ op: 'disconnect', a: 'builder', b: 'note' }])
  expect(read(graph, 'builder', 'note')).toEqual({ label: 'read-only', mark: 'guarded' })
  mustApply(graph, [{ op: 'disconnect', a: 'builder', b: 'reviewer' }])
  expect(read(graph, 'builder', 'note')).toEqual({ label: 'out of reach', mark: 'guarded' })
})
