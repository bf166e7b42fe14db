import { History, rootsOf, textOf } from '@wireroom/graph'
import { expect, test } from 'vitest'
import { planBatch } from '../batch/plan.ts'
import { isSandboxed } from '../decide/lineage.ts'
import { asAgent, fork, merge, mustApply, owner, sketch } from '../sketch.ts'
import { canvasView } from '../views/canvas.ts'

function person(graph) {
  const history = new History(graph)
  const edit = (ops: object[], gesture?: unknown) =>
    history.apply(planBatch(graph, owner, ops).changes, gesture)
  return { graph, edit, undo: () => history.undo(), redo: () => history.redo() }
}

const move = (node: string, x: number) => [{ op: 'place', node, box: { x } }]
const remove = (node: string) => [{ op: 'delete', node }]
const wire = (op: string, a: string, b: string) => [{ op, a, b }]

test('a drag is one step, which is not taken back once someone else has moved the Node', () => {
  const me = person(sketch('note'))
  for (const x of [10, 20, 30]) me.edit(move('note', x), 'drag')
  expect([me.undo(), me.graph.node('note').box.x, me.undo()]).toEqual(['done', 0, 'empty'])
  expect([me.redo(), me.graph.node('note').box.x]).toEqual(['done', 30])
  mustApply(me.graph, move('note', 99))
  expect([me.undo(), me.graph.node('note').box.x]).toEqual(['overtaken', 99])
})

test('a Node created and dragged in one gesture goes and returns whole', () => {
  const me = person(sketch('builder'))
  me.edit([{ op: 'create', kind: 'note', label: 'New' }], 'drag')
  const [{ id }] = me.graph.ofKind('note')
  me.edit(move(id, 5000), 'drag')
  expect([me.undo(), me.graph.node(id), me.redo(), me.graph.node(id).box.x]).toEqual([
    'done',
    undefined,
    'done',
    5000,
  ])
})

test('free drawing is undone like any other value', () => {
  const graph = sketch('note')
  const history = new History(graph)
  for (const value of [{ points: 1 }, { points: 2 }])
    history.apply([{ type: 'annotation', id: 'line', value }])
  history.undo()
  expect(rootsOf(graph.doc).annotations.toJSON()).toEqual({ line: { points: 1 } })
  history.undo()
  expect(rootsOf(graph.doc).annotations.size).toBe(0)
})

test('undoing a deletion returns the text, the wires and the Guardrails, and earlier steps stay undoable', () => {
  const me = person(sketch('builder -ro- note, reviewer', { note: { text: 'Kept' } }))
  const before = canvasView(me.graph)
  me.edit(wire('connect', 'reviewer', 'note'))
  me.edit([...remove('note'), ...remove('builder')])
  expect([me.undo(), me.redo(), me.undo(), me.graph.connections.size, me.undo()]).toEqual([
    'done',
    'done',
    'done',
    2,
    'done',
  ])
  expect(canvasView(me.graph)).toMatchObject({
    connections: before.connections,
    guardrails: before.guardrails,
  })
  expect(textOf(me.graph.doc, 'note').toString()).toBe('Kept')
})

test('a wire that a deletion beat stays dead, whichever end is deleted and restored afterwards', () => {
  const me = person(sketch('builder, note'))
  const other = fork(me.graph)
  me.edit(remove('note'))
  mustApply(other, wire('connect', 'builder', 'note'))
  merge(me.graph, other)
  me.undo()
  for (const step of [remove('note'), remove('builder'), wire('connect', 'builder', 'note')]) {
    me.edit(step)
    me.undo()
    expect([me.graph.nodes.size, me.graph.connections.size]).toEqual([2, 0])
  }
})

test('a grant made in the same step as a deletion does not return with the Node', () => {
  const me = person(sketch('builder - git'))
  const other = fork(me.graph)
  const grant = { op: 'grant', agent: 'builder', node: 'git', connectors: ['git-commit'] }
  me.edit([grant, ...remove('git')])
  mustApply(other, [{ ...grant, connectors: [] }])
  merge(me.graph, other)
  expect([me.undo(), canvasView(me.graph).connections]).toEqual(['done', [{ a: 'builder', b: 'git' }]])
})

test('of two people who deleted a Node at once, neither brings it back alone', () => {
  const me = person(sketch('builder - note'))
  const other = person(fork(me.graph))
  me.edit(remove('note'))
  other.edit(remove('note'))
  me.undo()
  merge(me.graph, other.graph)
  expect([me.graph.node('note'), other.undo(), other.graph.node('note')]).toEqual([
    undefined,
    'overtaken',
    undefined,
  ])
})

test('two people who delete a Node and undo at once get back only the wires that both saw', () => {
  const me = person(sketch('builder - note, reviewer'))
  const other = person(fork(me.graph))
  me.edit(wire('connect', 'reviewer', 'note'))
  for (const each of [me, other]) {
    each.edit(remove('note'))
    each.undo()
  }
  merge(me.graph, other.graph)
  const wired = ({ graph }) => [...graph.neighbours('note')].sort()
  expect([wired(me), wired(other)]).toEqual([['builder'], ['builder']])

  me.edit(remove('note'))
  me.undo()
  expect(wired(me)).toEqual(['builder'])
  other.edit(wire('connect', 'reviewer', 'note'))
  expect(wired(other)).toEqual(['builder', 'reviewer'])
})

test('a wire stored before incarnations were required holds by naming one of them', () => {
  const graph = sketch('builder, note')
  const { access } = rootsOf(graph.doc)
  for (const life of ['one', 'two']) access.set(`life:note/${life}`, { on: true })
  access.set('wire:builder:note/entry', { on: true, lives: ['', 'one'] })
  expect(graph.reaches('builder', 'note')).toBe(true)
})

test('undo does not return a connector that someone else has since taken away', () => {
  const me = person(sketch('builder -[git-full-access]- git'))
  const grant = (...connectors: string[]) => [{ op: 'grant', agent: 'builder', node: 'git', connectors }]
  me.edit(grant('git-log'))
  mustApply(me.graph, grant())
  expect([me.undo(), canvasView(me.graph).connections]).toEqual(['overtaken', [{ a: 'builder', b: 'git' }]])
})

test('undo says so when the Node that it would change or wire has been deleted', () => {
  const me = person(sketch('builder - terminal', { terminal: { shell: 'zsh' } }))
  me.edit([{ op: 'configure', node: 'terminal', config: { shell: null } }])
  me.edit(wire('disconnect', 'builder', 'terminal'))
  mustApply(me.graph, remove('terminal'))
  expect([me.undo(), me.undo()]).toEqual(['overtaken', 'overtaken'])
})

test("undoing an agent's creation leaves the agents that it created in its sandbox", () => {
  const me = person(sketch('note'))
  me.edit([{ op: 'create', kind: 'agent', label: 'Lead', config: { allowEditing: true, sandbox: true } }])
  const [lead] = me.graph.ofKind('agent')
  const { refs } = mustApply(
    me.graph,
    [{ op: 'create', ref: 'child', kind: 'agent', label: 'Child' }],
    asAgent(lead.id),
  )
  me.undo()
  expect([me.graph.node(lead.id), isSandboxed(me.graph, refs.child)]).toEqual([undefined, true])
})

test.each([
  ['written in', (graph, id) => textOf(graph.doc, id).insert(0, 'Mine')],
  ['renamed', (graph, node) => mustApply(graph, [{ op: 'rename', node, label: 'Mine' }])],
  ['configured', (graph, node) => mustApply(graph, [{ op: 'configure', node, config: { color: 'green' } }])],
])('undo deletes none of the Nodes of a step once someone has %s one', (_, change) => {
  const me = person(sketch('builder'))
  me.edit(['First', 'Second'].map((label) => ({ op: 'create', kind: 'note', label })))
  const [{ id }] = me.graph.ofKind('note')
  change(me.graph, id)
  expect([me.undo(), me.graph.ofKind('note').length, me.undo()]).toEqual([{ spared: id }, 2, 'empty'])
})

test("a Node's creation is undone after a move by anyone, and after settings made in the same gesture", () => {
  const me = person(sketch('builder'))
  me.edit([{ op: 'create', kind: 'note', label: 'New' }], 'adding')
  const [{ id }] = me.graph.ofKind('note')
  me.edit([{ op: 'configure', node: id, config: { color: 'green' } }], 'adding')
  mustApply(me.graph, move(id, 5000))
  expect([me.undo(), me.graph.node(id)]).toEqual(['done', undefined])
})

test('redo does not delete a note again that someone has written in since it came back', () => {
  const me = person(sketch('note'))
  me.edit(remove('note'))
  me.undo()
  textOf(me.graph.doc, 'note').insert(0, 'Mine')
  expect(me.redo()).toEqual({ spared: 'note' })
})

test('a note comes back with what someone wrote before they heard of its deletion', () => {
  const me = person(sketch('note', { note: { text: 'Kept' } }))
  const other = fork(me.graph)
  me.edit(remove('note'))
  textOf(other.doc, 'note').insert(4, ' too')
  merge(me.graph, other)
  // As sync does, once the text is in Recently deleted.
  rootsOf(me.graph.doc).texts.delete('note')
  me.undo()
  expect(textOf(me.graph.doc, 'note').toString()).toBe('Kept too')
})

test('an earlier step is undone by itself, and only once', () => {
  const graph = sketch('builder, note')
  const history = new History(graph)
  history.apply(planBatch(graph, owner, remove('note')).changes)
  const step = history.latest
  history.apply(planBatch(graph, owner, move('builder', 5000)).changes)
  expect([history.undo({ step }), history.undo({ step })]).toEqual(['done', 'empty'])
  expect([graph.nodes.size, graph.node('builder').box.x]).toEqual([2, 5000])
})
