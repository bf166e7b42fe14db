import type { Graph } from '@wireroom/graph'
import { expect, test } from 'vitest'
import { applyUpdate, encodeStateAsUpdate } from 'yjs'
import { decide } from '../decide/decide.ts'
import { applyBatch, asAgent, fork, mustApply, owner, sketch } from '../sketch.ts'
import { operationsFor } from '../tables/connectors.ts'
import { accessOf, shiftsOf } from './access.ts'

const scene = () =>
  sketch(
    `builder -ro- note, builder - reviewer, reviewer - note, reviewer - terminal, file -$SQL- terminal,
     builder -[git-log git-commit?]- git, reviewer -[docker-create-container]- docker, builder -ro- terminal2,
     loner - database, loner -[agent-send? agent-interrupt]- peer, peer - note2, note2 - loner, schedule - peer`,
  )

/** All that `decide` allows on the Canvas, as "agent node ability", and whether each asks first. */
function allowed(graph: Graph) {
  const found = new Map<string, boolean>()
  for (const { id: agent } of graph.ofKind('agent')) {
    for (const { id: node, kind } of graph.nodes.values()) {
      for (const name of node === agent ? [] : ['read', 'write', ...operationsFor(kind)]) {
        const action =
          name === 'read' || name === 'write'
            ? ({ type: name, node } as const)
            : ({ type: 'operate', node, operation: name } as const)
        const verdict = decide(graph, asAgent(agent), action)
        if (verdict.ok) found.set(`${agent} ${node} ${name}`, verdict.askFirst)
      }
    }
  }
  return found
}

test('the access of each agent is exactly what is allowed', () => {
  const graph = scene()
  const listed = graph
    .ofKind('agent')
    .flatMap(({ id }) =>
      accessOf(graph, id).flatMap(({ node, abilities }) =>
        abilities.map(({ name, askFirst }) => [`${id} ${node} ${name}`, askFirst] as const),
      ),
    )
  expect(new Map(listed)).toEqual(allowed(graph))
  expect(listed).toContainEqual(['builder git git_commit', true])
  expect(accessOf(graph, 'note')).toEqual([])
})

test('each Node comes with a shortest path, and a Tool behind a peer with nothing to do', () => {
  const access = Object.fromEntries(accessOf(scene(), 'builder').map((each) => [each.node, each]))
  expect(access.note).toMatchObject({ path: ['builder', 'note'], abilities: [{ name: 'read' }] })
  expect(access.file.path).toEqual(['builder', 'reviewer', 'terminal', 'file'])
  expect(access.docker.abilities).toEqual([])
})

test("a Terminal is no exit while its sandbox is as tight as the agent's", () => {
  const graph = sketch('builder -ro- file, builder - peer, peer -ro- spec', {
    builder: { allowEditing: true, sandbox: false },
  })
  const ops = [
    { op: 'create', ref: 'shell', kind: 'terminal', label: 'Shell' },
    { op: 'connect', a: 'builder', b: '$shell' },
  ]
  const { shell } = mustApply(graph, ops, asAgent('builder')).refs
  const exitFor = (agent: string, running?: { inside: boolean; outdated?: string }) =>
    accessOf(graph, agent, () => running).find(({ node }) => node === shell)?.exit
  expect(exitFor('builder')).toBeUndefined()
  mustApply(graph, [{ op: 'configure', node: shell, config: { sandbox: false } }])
  expect(exitFor('builder')).toBe('shell')
  mustApply(graph, [{ op: 'configure', node: 'builder', config: { sandbox: true } }])
  expect([exitFor('builder'), exitFor('peer')]).toEqual([undefined, undefined])
  mustApply(graph, [{ op: 'configure', node: 'peer', config: { worktree: 'other' } }])
  expect(exitFor('peer')).toBe('looser_shell')
  expect(exitFor('builder', { inside: false })).toBe('shell')
  expect(exitFor('builder', { inside: true, outdated: 'a file was replaced' })).toBe('looser_shell')
  expect(graph.boundAgents()).toEqual([])
})

test('the exits are shells to type in, peers to message and engines to create containers on', () => {
  const exitsOf = (graph: Graph, agent: string) =>
    Object.fromEntries(accessOf(graph, agent).flatMap(({ node, exit }) => (exit ? [[node, exit]] : [])))
  expect(exitsOf(scene(), 'builder')).toEqual({ reviewer: 'peer', terminal: 'shell' })
  expect(exitsOf(scene(), 'reviewer')).toMatchObject({ docker: 'docker', terminal2: 'shell' })
  expect(exitsOf(sketch('builder - docker'), 'builder')).toEqual({})
  expect(exitsOf(sketch('builder -[docker-compose]- docker'), 'builder')).toEqual({ docker: 'docker' })
})

/** Checks the preview of every possible wire and cut against what then happens, and gives all that they foretold. */
function previewAll(graph: Graph) {
  const [before, version] = [allowed(graph), graph.version]
  const wider = (one: typeof before, other: typeof before) =>
    [...one].filter(([key, asks]) => !other.has(key) || (other.get(key) && !asks)).map(([key]) => key)
  const seen = { gains: [] as string[], losses: [] as string[] }

  for (const a of graph.nodes.keys()) {
    for (const b of [...graph.nodes.keys()].filter((b) => a < b)) {
      const op = { op: graph.connection(a, b) ? 'disconnect' : 'connect', a, b } as const
      const edited = fork(graph)
      applyBatch(edited, owner, [op])
      const after = allowed(edited)
      const shifts = shiftsOf(graph, owner, op)
      const expected = { gains: wider(after, before), losses: wider(before, after) }
      for (const side of ['gains', 'losses'] as const) {
        const foretold = shifts.flatMap((shift) =>
          shift[side].flatMap(({ node, abilities }) =>
            abilities.map(({ name }) => `${shift.agent} ${node} ${name}`),
          ),
        )
        expect(foretold.sort(), `${side} of ${op.op} ${a} ${b}`).toEqual(expected[side].sort())
        seen[side].push(...foretold)
      }
    }
  }
  expect(graph.version).toBe(version)
  return seen
}

test('the preview of every possible wire and cut is what then happens, and changes nothing itself', () => {
  const graph = scene()
  expect(previewAll(graph).losses).toContain('builder file write')
  // The cut takes Ask first away with it, and another route still carries the message.
  expect(shiftsOf(graph, owner, { op: 'disconnect', a: 'loner', b: 'peer' })).toMatchObject([
    { agent: 'loner', gains: [{ node: 'peer', abilities: [{ name: 'agent_send', askFirst: false }] }] },
  ])
})

test("cutting one of a Schedule's two targets is foreseen to give it to the other", () => {
  const graph = sketch('builder - note, reviewer - note2, schedule')
  const other = fork(graph)
  applyBatch(graph, owner, [{ op: 'connect', a: 'schedule', b: 'builder' }])
  applyBatch(other, owner, [{ op: 'connect', a: 'schedule', b: 'reviewer' }])
  applyUpdate(graph.doc, encodeStateAsUpdate(other.doc))
  expect(graph.reaches('reviewer', 'schedule')).toBe(false)
  expect(previewAll(graph).gains).toContain('reviewer schedule read')
})

test('a Node that a Guardrail covers names the Node that it is set on', () => {
  const path = 'check.sql'
  const graph = sketch('builder -ro- file, builder - file2, builder - note', {
    file: { path },
    file2: { path },
  })
  const guarded = Object.fromEntries(accessOf(graph, 'builder').map((each) => [each.node, each.guardedBy]))
  expect(guarded).toEqual({ file: 'file', file2: 'file', note: undefined })
})
