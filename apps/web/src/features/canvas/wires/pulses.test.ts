import { slots } from '@wireroom/graph'
import type { AgentAction } from '@wireroom/protocol'
import { applyBatch, owner, sketch } from '@wireroom/rules/sketch'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Cell } from '../../../ui/state/cell.ts'
import { pulseMs, pulses, showPulses } from './pulses.ts'

vi.useFakeTimers()

function scene() {
  const graph = sketch('builder - reviewer, reviewer - note, builder - terminal, loner - note2')
  const agentActions = new Cell<AgentAction[]>([])
  onTestFinished(showPulses(graph, agentActions))
  onTestFinished(() => void vi.runAllTimers())
  const call = (node?: string, refused = false) =>
    agentActions.set([{ agent: 'builder', node, refused, at: '', summary: '' }])
  return { graph, call }
}
const on = (a: string, b: string) => pulses.get().get(slots.wire(a, b))

test('a call lights its path in order and no other wire, for a moment', () => {
  const { call } = scene()
  call('note')
  expect([on('builder', 'reviewer'), on('reviewer', 'note')]).toMatchObject([{ step: 0 }, { step: 1 }])
  expect(pulses.get().size).toBe(2)
  vi.advanceTimersByTime(pulseMs.call)
  expect(pulses.get().size).toBe(0)
})

test('a flood draws once, and neither it nor its end hides a refusal', () => {
  const { call } = scene()
  const draw = vi.fn()
  onTestFinished(pulses.subscribe(draw))
  for (let count = 0; count < 1000; count++) call('terminal')
  expect(draw).toHaveBeenCalledOnce()
  call('terminal', true)
  vi.advanceTimersByTime(pulseMs.call)
  call('terminal')
  expect(on('builder', 'terminal')?.refused).toBe(true)
})

test('a call that crosses no wire lights none, until there is one', () => {
  const { graph, call } = scene()
  for (const node of [undefined, 'builder', 'note2', 'gone']) call(node, true)
  expect(pulses.get().size).toBe(0)
  applyBatch(graph, owner, [{ op: 'connect', a: 'builder', b: 'note2' }])
  call('note2')
  expect(on('builder', 'note2')).toBeDefined()
})
