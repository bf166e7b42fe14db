import { expect, test } from 'vitest'
import { mustApply, sketch } from '../sketch.ts'
import { tidy } from './tidy.ts'

test('a heap is laid out along its wires with nothing overlapping, and then stays put', () => {
  const notes = Array.from({ length: 20 }, (_, index) => `builder - note${index}`)
  const graph = sketch(`${notes}, builder - reviewer, reviewer - terminal, loner - git, file, database`)
  const ids = [...graph.nodes.keys()]
  mustApply(
    graph,
    ids.map((node) => ({ op: 'place', node, box: { x: 50, y: -70 } })),
  )
  mustApply(graph, tidy(graph))

  const box = (id: string) => graph.node(id).box
  const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h
  expect(ids.filter((a) => ids.some((b) => a !== b && overlap(box(a), box(b))))).toEqual([])
  expect(box('builder')).toMatchObject({ x: 50, y: -70 })
  expect(box('reviewer').x).toBeGreaterThan(box('builder').x)
  expect(box('terminal').x).toBeGreaterThan(box('reviewer').x)
  expect(tidy(graph)).toEqual([])
})
