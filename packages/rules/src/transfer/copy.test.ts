import { applyChanges, type Graph, History, limits, rootsOf } from '@wireroom/graph'
import { expect, test } from 'vitest'
import type { Person } from '../actor.ts'
import { grantOf } from '../decide/grants.ts'
import { isRefusal } from '../refusal.ts'
import { mustApply, owner, sketch } from '../sketch.ts'
import { canvasView } from '../views/canvas.ts'
import type { CanvasFile } from './canvas-file.ts'
import { copyOf, freeLabel, planPaste } from './copy.ts'

const editor: Person = { type: 'person', id: 'editor', name: 'Editor', role: 'editor', machineAccess: false }
const below = { x: 10, y: 900 }

/** Answers with the id of each Node's copy. */
function paste(graph: Graph, copy: CanvasFile, person = owner): Record<string, string> {
  const plan = planPaste(graph, person, copy, below)
  if (isRefusal(plan)) throw new Error(plan.message)
  applyChanges(graph, plan.changes)
  return plan.result.ids
}

test('a copy has the wires, connectors and Guardrails among its Nodes, and none to the others', () => {
  const graph = sketch('builder -ro- note, builder -[git-log git-commit?]- git, builder -ro- note2', {
    note: { text: 'Agreed.' },
  })
  const { builder, note, git } = paste(graph, copyOf(graph, ['builder', 'note', 'git']))
  expect([...graph.neighbours(builder)].sort()).toEqual([note, git].sort())
  expect([...graph.guardsOf(builder)]).toEqual([note])
  expect(grantOf(graph.connection(builder, git), builder, 'git')).toMatchObject({
    connectors: ['git-log', 'git-commit'],
    askFirst: ['git-commit'],
  })
  expect(graph.node(note)).toMatchObject({ label: 'note 2', box: { x: 1010, y: 900 } })
  expect(rootsOf(graph.doc).texts.get(note).toString()).toBe('Agreed.')
})

test('a Guardrail whose wire was cut is copied too', () => {
  const graph = sketch('builder -ro- note')
  mustApply(graph, [{ op: 'disconnect', a: 'builder', b: 'note' }])
  const { builder, note } = paste(graph, copyOf(graph, ['builder', 'note']))
  expect([...graph.guardsOf(builder)]).toEqual([note])
  expect(graph.connection(builder, note)).toBeUndefined()
})

test('in another Workspace too, every id is new, so nothing that the runner keeps for an original is found', () => {
  const frame = { version: 1, record: { id: 'shape:frame', x: 5, y: 5 } }
  const other = sketch('note')
  const ids = paste(other, copyOf(sketch('database'), ['database'], [frame]))
  expect(ids.database).not.toBe('database')
  expect(other.node(ids.database).label).toBe('database')
  const [{ record }] = Object.values(rootsOf(other.doc).annotations.toJSON())
  expect(record).toEqual({ id: expect.not.stringMatching('frame'), x: 15, y: 905 })
})

test('a paste shows the variable that a wire would set', () => {
  const graph = sketch('file, terminal')
  mustApply(graph, [{ op: 'connect', a: 'file', b: 'terminal', env: 'BASH_ENV' }])
  const plan = planPaste(sketch('note'), owner, copyOf(graph, ['file', 'terminal']), below)
  expect(plan.ok && plan.result.review).toContainEqual({
    label: 'terminal',
    kind: 'terminal',
    setting: 'variable',
    value: '$BASH_ENV is the path of file',
  })
})

test('a copy is stopped and confined, and holds no password', () => {
  const wide = { sandbox: false, network: 'open', hosts: ['localhost:5432'] }
  const graph = sketch('schedule - terminal, browser', {
    terminal: wide,
    schedule: { cron: '* * * * *', payload: 'date', paused: false },
    browser: { url: 'https://me:hunter2@example.com/' },
  })
  const copy = copyOf(graph, [...graph.nodes.keys()])
  expect(JSON.stringify(copy)).not.toContain('hunter2')
  // What is pasted may have been written by anyone.
  Object.assign(copy.nodes.find(({ kind }) => kind === 'terminal').config, wide)
  const { terminal, schedule } = paste(graph, copy)
  expect(graph.node(terminal).config).toMatchObject({ sandbox: true, network: 'public', hosts: [] })
  expect(graph.isDormant(terminal)).toBe(true)
  expect(graph.node(schedule).config.paused).toBe(true)
})

test('an editor with no machine access gets no Docker connector, and a viewer gets nothing', () => {
  const graph = sketch('builder -[docker-logs-exec]- docker')
  const copy = copyOf(graph, ['builder', 'docker'])
  const { builder, docker } = paste(graph, copy, editor)
  expect(grantOf(graph.connection(builder, docker), builder, 'docker').connectors).toEqual([])
  expect(planPaste(graph, { ...editor, role: 'viewer' }, copy, below)).toMatchObject({ ok: false })
})

test('a paste cannot wire itself to a Node that is already there', () => {
  const graph = sketch('builder, note')
  const copy = { ...copyOf(graph, ['builder']), connections: [{ a: 'builder', b: 'note' }] }
  expect(planPaste(graph, owner, copy, below)).toMatchObject({ code: 'invalid' })
})

test('one undo takes a paste back', () => {
  const graph = sketch('builder -ro- note')
  const [before, history] = [canvasView(graph), new History(graph)]
  history.apply(planPaste(graph, owner, copyOf(graph, ['builder', 'note']), below).changes)
  expect(graph.nodes.size).toBe(4)
  history.undo()
  expect(canvasView(graph)).toEqual(before)
})

test('labels count on, and stay within their limit', () => {
  const long = 'x'.repeat(limits.label)
  const taken = new Set(['Builder', 'Builder 2', 'Plan 2026', long])
  expect(['Reviewer', 'Builder', 'Builder 2', 'Plan 2026'].map((each) => freeLabel(each, taken))).toEqual([
    'Reviewer',
    'Builder 3',
    'Builder 3',
    'Plan 2026 2',
  ])
  expect(freeLabel(long, taken)).toBe(`${long.slice(2)} 2`)
})
