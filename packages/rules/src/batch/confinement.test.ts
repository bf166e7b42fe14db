import { History } from '@wireroom/graph'
import { expect, test } from 'vitest'
import { isSandboxed, networkOf } from '../decide/lineage.ts'
import { applyBatch, asAgent, fork, merge, mustApply, owner, sketch } from '../sketch.ts'
import { planBatch } from './plan.ts'

const create = (kind, config = {}) => ({ op: 'create', ref: 'new', kind, label: 'New', config }) as const
const configure = (node, config) => ({ op: 'configure', node, config }) as const
const editor = { ...owner, role: 'editor' } as const

test.each([
  ['an agent', owner, create('agent'), true],
  ['an external agent', owner, create('agent', { provider: 'external' }), false],
  ["an owner's Terminal", owner, create('terminal'), false],
  [
    'a Terminal of an editor with machine access',
    { ...editor, machineAccess: true },
    create('terminal'),
    false,
  ],
  ["another editor's Terminal", editor, create('terminal'), true],
  ["an agent's Terminal", asAgent('builder'), create('terminal'), true],
])('whether %s is sandboxed with no setting', (_, actor, op, expected) => {
  const graph = sketch('builder', { builder: { allowEditing: true, sandbox: false } })
  expect(isSandboxed(graph, mustApply(graph, [op], actor).refs.new)).toBe(expected)
})

test("an external agent that becomes one of Wireroom's is sandboxed", () => {
  const graph = sketch('builder', { builder: { provider: 'external' } })
  mustApply(graph, [configure('builder', { provider: 'codex' })])
  expect(isSandboxed(graph, 'builder')).toBe(true)
})

test('undoing the first choice of a sandbox leaves it on', () => {
  const graph = sketch('builder')
  const history = new History(graph)
  history.apply(planBatch(graph, owner, [configure('builder', { sandbox: false })]).changes)
  expect(isSandboxed(graph, 'builder')).toBe(false)
  history.undo()
  expect(isSandboxed(graph, 'builder')).toBe(true)
})

test('network settings and passing on reach merge to the narrowest', () => {
  const here = sketch('builder')
  const there = fork(here)
  mustApply(here, [configure('builder', { network: 'open', hosts: ['a:1', 'B:2'], passesReach: false })])
  mustApply(there, [configure('builder', { network: 'ask', hosts: ['b:2', 'c:3'], passesReach: true })])
  merge(here, there)
  expect(here.node('builder').config).toMatchObject({ network: 'ask', hosts: ['b:2'], passesReach: false })
})

test("what an agent adds is in that agent's checkout and on its network", () => {
  const graph = sketch('builder', { builder: { allowEditing: true, worktree: 'ticket', network: 'ask' } })
  const add = (op) => mustApply(graph, [op], asAgent('builder')).refs.new
  for (const op of [create('terminal'), create('agent'), create('file', { path: 'a.txt' }), create('spec')]) {
    expect(graph.node(add(op)).config.worktree).toBe('ticket')
  }
  expect(networkOf(graph, add(create('terminal')))).toBe('ask')
})

test.each([
  { sandbox: false },
  { network: 'open' },
  { hosts: ['db:1'] },
  { worktree: 'other' },
  { passesReach: false },
])('an agent cannot give its Terminal %j', (config) => {
  const graph = sketch('builder', { builder: { allowEditing: true } })
  expect(applyBatch(graph, asAgent('builder'), [create('terminal', config)]).code).toBe('human_only')
})
