import { sketch } from '@wireroom/rules/sketch'
import { expect, test } from 'vitest'
import { suggestCommitMessage } from './commit-message.ts'

test.each([
  ['builder - spec', 'spec'],
  ['builder - reviewer, reviewer - spec', 'Work by builder'],
  ['builder - spec, builder - spec2', 'Work by builder'],
])('for %s, the commit message offered is "%s"', (drawing, message) => {
  const graph = sketch(drawing)
  expect(suggestCommitMessage(graph, graph.node('builder'))).toBe(message)
})
