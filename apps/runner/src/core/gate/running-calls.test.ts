import { EventEmitter } from 'node:events'
import { mustApply, sketch } from '@wireroom/rules/sketch'
import { expect, test } from 'vitest'
import { RunningCalls } from './running-calls.ts'

test('a call that waited is refused if Ask first was turned on meanwhile, and ends when its wire is cut', async () => {
  const graph = sketch('builder -[git-commit]- git')
  const runningCalls = new RunningCalls({
    graph,
    pause: new EventEmitter(),
    replica: { barrier: async () => undefined },
  })
  const calls = []
  const { outcome } = runningCalls.start({
    agent: 'builder',
    action: { type: 'operate', node: 'git', operation: 'git_commit' },
    askFirst: false,
    run: (call) => new Promise(() => calls.push(call)),
  })
  const [{ recheck, signal }] = calls
  expect(await recheck()).toBeUndefined()

  mustApply(graph, [
    { op: 'grant', agent: 'builder', node: 'git', connectors: ['git-commit'], askFirst: true },
  ])
  expect(await recheck()).toMatchObject({ code: 'conflict' })

  mustApply(graph, [{ op: 'disconnect', a: 'builder', b: 'git' }])
  expect(await outcome).toMatchObject({ code: 'unreachable' })
  expect([signal.aborted, runningCalls.countOf('builder')]).toEqual([true, 0])
})
