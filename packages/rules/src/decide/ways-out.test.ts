import { expect, test } from 'vitest'
import { applyBatch, asAgent, fork, merge, mustApply, owner, sketch } from '../sketch.ts'
import { exportCanvas } from '../transfer/export.ts'
import { decide } from './decide.ts'

const member = { ...owner, role: 'editor' } as const
const setAsk = (askFirst, node = 'terminal') =>
  ({ op: 'grant', agent: 'builder', node, connectors: [], askFirst }) as const
const asks = (graph, agent = 'builder') =>
  decide(graph, asAgent(agent), { type: 'write', node: 'terminal' }).askFirst

test.each([
  [{}, { sandbox: false }, true],
  [{}, { sandbox: true }, false],
  [{ sandbox: false }, { sandbox: false }, false],
  [{ provider: 'external' }, { sandbox: false }, false],
  [{ worktree: 'ticket' }, { sandbox: true }, true],
  [{ worktree: 'ticket' }, { sandbox: true, worktree: 'ticket' }, false],
  [{ network: 'ask' }, { sandbox: true }, true],
  [{}, { sandbox: true, network: 'open' }, true],
  [{}, { sandbox: true, hosts: ['db:5432'] }, true],
  [{ hosts: ['db:5432'] }, { sandbox: true, hosts: ['db:5432'], network: 'ask' }, false],
])('whether an agent with %j asks before typing in a Terminal with %j', (builder, terminal, expected) => {
  expect(asks(sketch('builder - terminal', { builder, terminal }))).toBe(expected)
})

test('the default is turned off for one wire, by someone with machine access, and no export carries that', () => {
  const graph = sketch('peer - builder - terminal')
  expect(applyBatch(graph, member, [setAsk(false)]).code).toBe('forbidden')
  mustApply(graph, [setAsk(false)])
  expect([asks(graph), asks(graph, 'peer')]).toEqual([false, true])
  expect(JSON.stringify(exportCanvas(graph))).not.toContain('grants')
  mustApply(graph, [setAsk(true)], member)
  expect(asks(graph)).toBe(true)
})

test('Ask first on a confined Terminal binds the agents that its agent creates, and wins a merge', () => {
  const here = sketch('builder - terminal', { builder: { allowEditing: true }, terminal: { sandbox: true } })
  const there = fork(here)
  mustApply(here, [setAsk(true)], member)
  mustApply(there, [setAsk(false)], member)
  merge(here, there)
  const ops = [
    { op: 'create', ref: 'child', kind: 'agent', label: 'Child' },
    { op: 'connect', a: '$child', b: 'terminal' },
  ] as const
  const { child } = mustApply(here, ops, asAgent('builder')).refs
  expect([asks(here), asks(here, child)]).toEqual([true, true])
  const cut = { op: 'disconnect', a: 'builder', b: 'terminal' }
  expect(applyBatch(here, asAgent('builder'), [cut]).code).toBe('human_only')
})

test('a confined agent asks before it prompts an unconfined peer, but not before it replies', () => {
  const graph = sketch('outside - builder - loose', {
    loose: { sandbox: false },
    outside: { provider: 'external' },
  })
  const sending = (from, node, isReply = false) =>
    decide(graph, asAgent(from), { type: 'operate', node, operation: 'agent_send', isReply }).askFirst
  expect(sending('builder', 'loose')).toBe(true)
  expect([
    sending('builder', 'loose', true),
    sending('loose', 'builder'),
    sending('builder', 'outside'),
  ]).toEqual([false, false, false])
  mustApply(graph, [setAsk(false, 'loose')])
  expect(sending('builder', 'loose')).toBe(false)
})
