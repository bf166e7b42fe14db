import { readFileSync } from 'node:fs'
import { applyChanges, type Graph, History, kindNames, limits, overlaps, rootsOf } from '@wireroom/graph'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Doc } from 'yjs'
import { isRefusal } from '../refusal.ts'
import { applyBatch, asAgent, fork, merge, mustApply, owner, sketch } from '../sketch.ts'
import { connectorsFor } from '../tables/connectors.ts'
import { openGraph } from '../tables/pairs.ts'
import { canvasView } from '../views/canvas.ts'
import { readCanvasFile, writeCanvasFile } from './canvas-file.ts'
import { exportCanvas } from './export.ts'
import { planImport } from './import.ts'

const kept = readFileSync(new URL('fixtures/version-1.json', import.meta.url), 'utf8')

const exported = (graph: Graph) => writeCanvasFile(exportCanvas(graph))

function importInto(graph: Graph, text: string, person = owner) {
  const file = readCanvasFile(Buffer.from(text))
  const plan = isRefusal(file) ? file : planImport(graph, person, file)
  if (isRefusal(plan)) return plan
  applyChanges(graph, plan.changes)
  return plan.result
}

function imported(text: string, graph = openGraph(new Doc())): Graph {
  const result = importInto(graph, text)
  if (isRefusal(result)) throw new Error(result.message)
  return graph
}

function edited(change: (file) => unknown): string {
  const file = JSON.parse(kept)
  change(file)
  return JSON.stringify(file)
}

test('a file of version 1 imports whole, however it was saved, and turns no sandbox off', () => {
  const confined = edited(({ nodes }) => {
    for (const { kind, config } of nodes) if (kind === 'agent' || kind === 'terminal') config.sandbox = true
  })
  expect(kept).toContain('"sandbox": false')
  for (const text of [kept, `\uFEFF${kept.replaceAll('\n', '\r\n')}`]) {
    expect(JSON.parse(exported(imported(text)))).toMatchObject(JSON.parse(confined))
  }
})

test('an import opens no network', () => {
  const wide = { sandbox: false, network: 'open', hosts: ['localhost:5432'] }
  const file = edited(({ nodes }) => Object.assign(nodes.find(({ id }) => id === 'builder').config, wide))
  expect(imported(file).node('builder').config).toMatchObject({ sandbox: true, network: 'public', hosts: [] })
})

test('export, import and export again gives the same file, with the same access', () => {
  const names = [...kindNames.map((kind) => `${kind}1`), 'agent2', 'agent3', 'terminal2', 'file2']
  const [node, agent] = [fc.constantFrom(...names), fc.constantFrom('agent1', 'agent2', 'agent3')]
  const text = fc.string({ unit: 'grapheme', maxLength: 12 })
  const env = fc.constantFrom('ONE', 'TWO')
  const op = (name: string, fields: object) => fc.record({ op: fc.constant(name), ...fields })
  const steps = fc.oneof(
    op('connect', { a: agent, b: node }).map((each) => [each]),
    op('connect', { a: fc.constantFrom('schedule1'), b: node }).map((each) => [each]),
    op('connect', { a: fc.constantFrom('file1', 'file2'), b: fc.constant('terminal1'), env }).map((each) => [
      each,
    ]),
    op('disconnect', { a: agent, b: node }).map((each) => [each]),
    op('rename', { node, label: text }).map((each) => [each]),
    op('place', { node, box: fc.record({ x: fc.double({ min: 1, max: 1e6, noNaN: true }) }) }).map((each) => [
      each,
    ]),
    op('configure', {
      node: agent,
      config: fc.record({ role: text, allowEditing: fc.boolean(), sandbox: fc.boolean() }),
    }).map((each) => [each]),
    fc
      .tuple(agent, node, fc.boolean())
      .map(([a, b, cut]) => [
        { op: 'connect', a, b },
        { op: 'guard', agent: a, node: b, on: true },
        ...(cut ? [{ op: 'disconnect', a, b }] : []),
      ]),
    fc.constantFrom(...kindNames).chain((kind) =>
      fc
        .tuple(agent, fc.subarray(connectorsFor(kind).map(({ name }) => name)), fc.boolean())
        .map(([a, connectors, askFirst]) => [
          { op: 'connect', a, b: `${kind}1` },
          { op: 'grant', agent: a, node: `${kind}1`, connectors, askFirst, unasked: false },
        ]),
    ),
  )
  const history = fc.array(steps, { maxLength: 30, size: 'max' })

  fc.assert(
    fc.property(history, history, text, (mine, theirs, note) => {
      const here = sketch(names.join(), { note1: { text: note } })
      const there = fork(here)
      for (const ops of mine) applyBatch(here, owner, ops)
      for (const ops of theirs) applyBatch(there, owner, ops)
      merge(here, there)

      const file = exported(here)
      expect(exported(there)).toBe(file)
      const copy = imported(file)
      expect(exported(copy)).toBe(file)
      expect(new Set(canvasView(copy).guardrails)).toEqual(new Set(canvasView(here).guardrails))
      expect(canvasView(here).connections).toEqual(expect.arrayContaining(canvasView(copy).connections))
    }),
    { seed: 7, numRuns: 60 },
  )
})

test('what an agent inherits from its creator stays with it', () => {
  const graph = sketch('builder -ro- note', { builder: { allowEditing: true, sandbox: true } })
  const create = { op: 'create', ref: 'child', kind: 'agent', label: 'Child' } as const
  const { child = '' } = mustApply(graph, [create], asAgent('builder')).refs
  const copy = imported(exported(graph))
  expect([copy.setting(child, 'sandbox'), [...copy.guardsOf(child)]]).toEqual([true, ['note']])
})

test('an export has no password that was typed into an address', () => {
  const graph = sketch('browser1, browser2, browser3, docker', {
    browser1: { url: 'https://ada:p@ss@example.com/a@b' },
    browser2: { url: 'ada:pass@localhost:3000' },
    browser3: { url: 'https://example.com?to=a@b' },
    docker: { socket: 'tcp://ada:pass@host:2375' },
  })
  expect(exportCanvas(graph).nodes.flatMap(({ config }) => Object.values(config))).toEqual([
    'https://example.com/a@b',
    'localhost:3000',
    'https://example.com?to=a@b',
    'tcp://host:2375',
  ])
})

test('a second import lands beside the first, under new ids, and is one step to undo', () => {
  const graph = imported(kept)
  const [first, before] = [[...graph.nodes.values()], exported(graph)]
  const history = new History(graph)
  const plan = planImport(graph, owner, exportCanvas(graph))
  if (isRefusal(plan)) throw new Error(plan.message)
  history.apply(plan.changes)

  const second = Object.values(plan.result.ids).flatMap((id) => graph.node(id) ?? [])
  expect([second.length, graph.nodes.size]).toEqual([first.length, 2 * first.length])
  expect(second.some(({ box }) => first.some((old) => overlaps(box, old.box)))).toBe(false)
  const bindings = exportCanvas(graph).drawings.filter(({ record }) => record.fromId)
  const ends = new Set(bindings.flatMap(({ record }) => [record.fromId ?? '', record.toId ?? '']))
  expect([...ends].filter((id) => rootsOf(graph.doc).annotations.has(id))).toHaveLength(4)

  history.undo()
  expect(exported(graph)).toBe(before)
})

test("a deleted Node's id is not used again, so its Guardrails stay with it", () => {
  const graph = sketch('builder -ro- note')
  const file = exported(sketch('builder - note'))
  mustApply(graph, [
    { op: 'delete', node: 'builder' },
    { op: 'delete', node: 'note' },
  ])
  expect(canvasView(imported(file, graph))).toMatchObject({ connections: [{}], guardrails: [] })
})

test.each([
  ['a newer version', edited((file) => file.version++), 'upgrade Wireroom'],
  ['other JSON', '{"nodes": []}', 'not an exported Canvas'],
  ['half a file', kept.slice(0, 900), 'not JSON'],
  ['a misspelt key', kept.replace('"guardrails"', '"guardRails"'), 'guardRails'],
  ['an id used twice', edited(({ nodes }) => nodes.push(nodes[0])), 'twice'],
  ['a wire to nowhere', edited(({ nodes }) => nodes.shift()), 'not one of its Nodes'],
  ['a broken rule', edited((file) => file.connections.push({ a: 'log', b: 'plan' })), 'connections.6: '],
  [
    'a path outside the project',
    kept.replace('docs/plan.md', '../plan.md'),
    '("Plan"): "../plan.md" is outside',
  ],
  ['deep nesting', kept.replace('"meta": {}', `"meta": ${'['.repeat(9000)}${']'.repeat(9000)}`), 'nested'],
])('%s is refused, and nothing is added', (_, text, message) => {
  const graph = sketch('note')
  const { version } = graph
  expect(importInto(graph, text)).toMatchObject({ message: expect.stringContaining(message) })
  expect(graph.version).toBe(version)
})

test('a viewer imports nothing', () => {
  expect(importInto(openGraph(new Doc()), kept, { ...owner, role: 'viewer' })).toMatchObject({
    code: 'forbidden',
  })
})

test('it is all or nothing at the limit of Nodes', () => {
  const nodes = Array.from({ length: limits.nodes }, (_, index) => ({
    id: `n${index}`,
    kind: index % 2 ? 'note' : 'agent',
    label: 'One of many',
    box: { x: (index % 100) * 200, y: Math.floor(index / 100) * 200, w: 100, h: 100 },
  }))
  const connections = nodes.slice(1).map(({ id }, index) => ({ a: `n${index}`, b: id }))
  const text = JSON.stringify({ format: 'wireroom-canvas', version: 1, nodes, connections })
  const crowded = sketch('note')
  expect(importInto(crowded, text)).toMatchObject({ code: 'too_large' })
  expect([crowded.nodes.size, imported(text).reach('n0').size]).toEqual([1, limits.nodes])
})

test('a file whose drawings do not fit beside those on the Canvas is refused', () => {
  const graph = openGraph(new Doc())
  rootsOf(graph.doc).annotations.set('large', { text: 'x'.repeat(limits.drawingBytes - 100) })
  expect(importInto(graph, kept)).toMatchObject({ code: 'too_large' })
  expect(graph.nodes.size).toBe(0)
})
