// Batches and exported files as no honest program writes them.
import { readFileSync } from 'node:fs'
import { applyChanges, type Graph } from '@wireroom/graph'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyUpdate, Doc, encodeStateAsUpdate } from 'yjs'
import { planBatch } from '../batch/plan.ts'
import { isRefusal, type Refusal } from '../refusal.ts'
import { asAgent, owner, sketch } from '../sketch.ts'
import { openGraph } from '../tables/pairs.ts'
import { canvasView } from '../views/canvas.ts'
import { readCanvasFile, writeCanvasFile } from './canvas-file.ts'
import { exportCanvas } from './export.ts'
import { planImport } from './import.ts'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 250) }
const kept = readFileSync(new URL('fixtures/version-1.json', import.meta.url), 'utf8')

const words = [
  '',
  ' ',
  '__proto__',
  'constructor',
  '$',
  '$new',
  'a/b',
  '..',
  '\0',
  '\ud800',
  'builder',
  'note',
]
const oddity = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom<unknown>(...words, null, true, 0, -1, 1e8, 1e-300, 1e308, [], {}) },
  { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2 }) },
)

/** The JSON, with some of its values replaced, or its keys renamed. */
function damaged(json: string): fc.Arbitrary<string> {
  const tokens = json.match(/"(?:[^"\\]|\\.)*"|[^\s",:[\]{}]+|\S/g) ?? []
  const places = tokens.flatMap((token, index) => (/^[,:[\]{}]$/.test(token) ? [] : index))
  const blow = fc.tuple(fc.constantFrom(...places), oddity)
  return fc.array(blow, { minLength: 1, maxLength: 2 }).map((blows) => {
    const copy = [...tokens]
    for (const [at, value] of blows)
      copy[at] = JSON.stringify(tokens[at + 1] === ':' && typeof value !== 'string' ? 'other' : value)
    return copy.join('')
  })
}

/** Planning never throws or writes. What it accepts applies whole, and reads the same on another replica. */
function holds<Input>(
  inputs: fc.Arbitrary<Input>,
  plan: (graph: Graph, input: Input) => Refusal | { changes },
) {
  const outcomes = { taken: 0, refused: 0 }
  const property = fc.property(inputs, (input) => {
    const graph = sketch('builder - note, builder - terminal, builder - git', {
      builder: { allowEditing: true },
    })
    const { version } = graph
    const planned = plan(graph, input)
    expect(graph.version).toBe(version)
    outcomes[isRefusal(planned) ? 'refused' : 'taken']++
    if (isRefusal(planned)) return

    applyChanges(graph, planned.changes)
    const created = planned.changes.filter(({ type }) => type === 'create')
    expect(created.filter(({ node }) => !graph.node(node))).toEqual([])
    const copy = new Doc()
    applyUpdate(copy, encodeStateAsUpdate(graph.doc))
    expect(canvasView(openGraph(copy))).toEqual(canvasView(graph))
    expect(isRefusal(readCanvasFile(Buffer.from(writeCanvasFile(exportCanvas(openGraph(copy))))))).toBe(false)
  })
  fc.assert(property, runs)
  expect(Math.min(outcomes.taken, outcomes.refused)).toBeGreaterThan(10)
}

test('a damaged batch is refused, or applies whole', () => {
  const anyone = [
    { op: 'create', ref: 'new', kind: 'file', label: 'New', box: { x: 1, w: 9 }, config: { path: 'a.txt' } },
    { op: 'connect', a: '$new', b: 'terminal', env: 'FILE' },
    { op: 'create', kind: 'schedule', label: 'Job', config: { cron: '0 * * * *', timeZone: 'UTC' } },
    { op: 'create', kind: 'spec', label: 'Plan', config: { body: 'Text' } },
    { op: 'place', node: 'note', box: { y: 5, h: 100 } },
    { op: 'rename', node: 'note', label: 'Renamed' },
  ]
  const people = [
    { op: 'configure', node: 'builder', config: { role: 'Build', args: ['-x'], sandbox: true } },
    { op: 'grant', agent: 'builder', node: 'git', connectors: ['git-log'], askFirst: true },
    { op: 'guard', agent: 'builder', node: 'note', on: true },
    { op: 'delete', node: 'terminal' },
  ]
  const inputs = fc.oneof(
    fc.tuple(fc.constant(asAgent('builder')), damaged(JSON.stringify(anyone))),
    fc.tuple(fc.constant(owner), damaged(JSON.stringify([...anyone, ...people]))),
  )
  holds(inputs, (graph, [actor, ops]) => planBatch(graph, actor, JSON.parse(ops)))
})

test('a damaged file is refused, or imports whole', () => {
  const cutShort = fc.nat(kept.length).map((length) => kept.slice(0, length))
  holds(
    fc.oneof({ weight: 9, arbitrary: damaged(kept) }, { weight: 1, arbitrary: cutShort }),
    (graph, text) => {
      const file = readCanvasFile(Buffer.from(text))
      return isRefusal(file) ? file : planImport(graph, owner, file)
    },
  )
})
