// Random batches, against a reference model that keeps plain lists and searches them afresh for every answer.
import { overlaps } from '@wireroom/graph'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodeStateAsUpdate } from 'yjs'
import { decide } from '../decide/decide.ts'
import { applyBatch, asAgent, fork, owner, sketch } from '../sketch.ts'
import { canvasView } from '../views/canvas.ts'

const drawing = `builder -ro- note - peer - terminal -$ONE- file, builder -ro- terminal, builder - peer - git,
  schedule - peer, outsider - note2, outsider - terminal2`
const named = [
  'builder',
  'peer',
  'outsider',
  'note',
  'note2',
  'terminal',
  'terminal2',
  'file',
  'git',
  'schedule',
]
const joined = ['file terminal', 'schedule terminal']
const guardable = ['note', 'terminal', 'file']

const pairOf = (a: string, b: string) => [a, b].sort().join(' ')

class Model {
  kinds = new Map<string, string>()
  wires = new Map<string, { env?: string; connectors: boolean }>()
  guards = new Set<string>()
  creators = new Map<string, string>()
  /** The Nodes that do not pass reach on. */
  ends = new Set<string>()

  static of({ nodes, connections, guardrails }) {
    const model = new Model()
    for (const { id, kind, boundTo, config } of nodes) {
      if (!config.passesReach) model.ends.add(id)
      model.kinds.set(id, kind)
      if (boundTo) model.creators.set(id, boundTo[0])
    }
    for (const { a, b, env, grants } of connections)
      model.wires.set(pairOf(a, b), { env, connectors: !!grants })
    for (const { agent, node, inheritedFrom } of guardrails)
      if (!inheritedFrom) model.guards.add(`${agent} ${node}`)
    return model
  }

  wiresOf(id: string) {
    return [...this.wires].filter(([pair]) => pair.split(' ').includes(id))
  }

  reach(start: string) {
    const found = new Set([start])
    for (const id of found)
      if (id === start || !this.ends.has(id))
        for (const [pair] of this.wiresOf(id)) for (const end of pair.split(' ')) found.add(end)
    return found
  }

  guarded(agent: string | undefined, node: string): boolean {
    return !!agent && (this.guards.has(`${agent} ${node}`) || this.guarded(this.creators.get(agent), node))
  }

  /** Applies the batch to the model, and says whether it is allowed. New Nodes go by their refs. */
  run(ops, agent?: string): boolean {
    const scope = agent ? this.reach(agent) : new Set(this.kinds.keys())
    const before = Object.assign(new Model(), structuredClone({ ...this }))
    return ops.every((op) => {
      if (op.op === 'place') return this.kinds.has(op.node)
      if (op.op === 'create') {
        const id = `$${op.ref}`
        if (scope.has(id) || (agent && op.kind === 'git')) return false
        if (agent && op.kind === 'agent' && this.creators.set(id, agent).size > 8) return false
        return scope.add(id) && this.kinds.set(id, op.kind)
      }
      const ends = [op.a ?? op.agent ?? op.node, op.b ?? op.node]
      return (
        ends.every((end) => scope.has(end) && this.kinds.has(end)) &&
        this.step(op, ends, agent) &&
        !(agent && this.joinsMoreThan(before))
      )
    })
  }

  /** Whether a Node of the earlier model reaches another of them that it did not. */
  joinsMoreThan(before: Model): boolean {
    return [...before.kinds.keys()].some((id) => {
      const reached = before.reach(id)
      return [...this.reach(id)].some((other) => before.kinds.has(other) && !reached.has(other))
    })
  }

  step(op, ends: string[], agent?: string) {
    const [a, b] = ends
    const pair = pairOf(a, b)
    const kinds = ends.map((end) => this.kinds.get(end))
    const wire = this.wires.get(pair)
    const terminal = pairOf(...kinds) === 'file terminal' ? ends[kinds.indexOf('terminal')] : undefined
    const locked = terminal && this.guarded(agent, terminal)
    const envFits = terminal
      ? op.env && !locked && this.wiresOf(terminal).every(([key, { env }]) => key === pair || env !== op.env)
      : !op.env

    switch (op.op) {
      case 'connect':
        if (a === b || !(kinds.includes('agent') || joined.includes(pairOf(...kinds)))) return false
        if (wire) return true
        if (!envFits || ends.some((end, side) => kinds[side] === 'schedule' && this.wiresOf(end).length))
          return false
        return this.wires.set(pair, { env: op.env, connectors: !agent && kinds.includes('git') })
      case 'disconnect': {
        const carries = wire?.connectors || this.guards.has(`${a} ${b}`) || this.guards.has(`${b} ${a}`)
        return !(agent && carries) && !locked && this.wires.delete(pair)
      }
      case 'set_env':
        return wire && terminal && envFits && this.wires.set(pair, { ...wire, env: op.env })
      case 'guard':
        if (agent || kinds[0] !== 'agent' || !guardable.includes(kinds[1])) return false
        if (op.on) return (wire || this.guards.has(`${a} ${b}`)) && this.guards.add(`${a} ${b}`)
        this.guards.delete(`${a} ${b}`)
        return true
      case 'configure':
        this.ends[op.config.passesReach ? 'delete' : 'add'](a)
        return !agent
      case 'delete':
        for (const [key] of this.wiresOf(a)) this.wires.delete(key)
        return !agent && this.kinds.delete(a)
      default:
        return true
    }
  }

  /** Every Connection, and what each agent may do with each Node that a Guardrail could cover. */
  describe(idOf: (name: string) => string, access: (agent: string, node: string) => string) {
    const ofKind = (wanted: string[]) =>
      [...this.kinds].filter(([, kind]) => wanted.includes(kind)).map(([id]) => id)
    return [
      ...[...this.wires].map(
        ([pair, wire]) => `${pairOf(...pair.split(' ').map(idOf))} ${JSON.stringify(wire)}`,
      ),
      ...ofKind(['agent']).flatMap((agent) =>
        ofKind(guardable).map((node) => `${idOf(agent)} on ${idOf(node)}: ${access(agent, node)}`),
      ),
    ].sort()
  }
}

const name = fc.oneof(
  fc.constantFrom(...named),
  fc.constantFrom('builder', 'peer', 'terminal', 'note', '$x', '$y'),
)
const likelyPairs = [
  'builder note',
  'peer note',
  'builder terminal',
  'file terminal',
  'peer git',
  'builder git',
]
  .concat(['builder $x', '$x note', '$x terminal', '$x $y', 'peer schedule', 'builder peer', 'peer note2'])
  .map((pair) => pair.split(' '))
const ends = fc.oneof(fc.tuple(name, name), { arbitrary: fc.constantFrom(...likelyPairs), weight: 5 })
const env = fc.constantFrom('ONE', 'TWO')
const kind = fc.constantFrom('agent', 'agent', 'note', 'terminal', 'schedule', 'git')
const creation = (ref: string) =>
  kind.map((kind) => ({ op: 'create', ref, kind, label: 'Half a pair: \ud83d' }))
const operation = fc.oneof(
  { arbitrary: ends.map(([a, b]) => ({ op: 'connect', a, b })), weight: 4 },
  { arbitrary: ends.map(([a, b]) => ({ op: 'disconnect', a, b })), weight: 2 },
  fc.tuple(fc.constantFrom('connect', 'set_env'), ends, env).map(([op, [a, b], env]) => ({ op, a, b, env })),
  fc.tuple(ends, fc.boolean()).map(([[agent, node], on]) => ({ op: 'guard', agent, node, on })),
  fc.oneof(
    name.map((node) => ({ op: 'delete', node })),
    name.map((node) => ({ op: 'rename', node, label: 'Renamed' })),
    fc.tuple(fc.constantFrom(...named), fc.nat(3000)).map(([node, x]) => ({ op: 'place', node, box: { x } })),
  ),
  creation('y'),
  fc
    .tuple(fc.constantFrom('builder', 'peer', 'note', 'terminal'), fc.boolean())
    .map(([node, passesReach]) => ({ op: 'configure', node, config: { passesReach } })),
)
const batch = fc.record({
  agent: fc.constantFrom('builder', 'builder', 'peer', undefined),
  ops: fc.tuple(creation('x'), fc.array(operation, { minLength: 1, maxLength: 3 })).map((ops) => ops.flat()),
})

test('batches do what the reference model does, and no more', () => {
  const outcomes = { applied: 0, refused: 0 }
  const starts = [true, false].map((passesReach) =>
    sketch(drawing, {
      builder: { allowEditing: true, sandbox: true },
      peer: { allowEditing: true, passesReach },
    }),
  )
  fc.assert(
    fc.property(fc.array(batch, { maxLength: 20, size: 'max' }), fc.nat(1), (batches, start) => {
      const graph = fork(starts[start])
      const model = Model.of(canvasView(graph))
      for (const { agent, ops } of batches) {
        if (agent && !graph.node(agent)) continue
        const before = { model: Model.of(canvasView(graph)), bytes: encodeStateAsUpdate(graph.doc).join() }
        // Guardrails of deleted agents are in no view, and still bind the agents that those created.
        for (const guard of before.model.guards) model.guards.add(guard)
        const next = Object.assign(new Model(), structuredClone({ ...before.model, guards: model.guards }))
        const allowed = next.run(ops, agent)
        const result = applyBatch(graph, agent ? asAgent(agent) : owner, ops)
        expect(result.code === undefined, result.message).toBe(allowed)
        outcomes[allowed ? 'applied' : 'refused']++
        if (!allowed) {
          expect(encodeStateAsUpdate(graph.doc).join()).toBe(before.bytes)
          continue
        }

        const idOf = (name: string) => (name.startsWith('$') ? result.refs[name.slice(1)] : name)
        const stored = canvasView(fork(graph))
        const after = Model.of(stored)
        model.guards = new Set([...next.guards].map((guard) => guard.split(' ').map(idOf).join(' ')))
        expect(
          after.describe(String, (who, node) => decide(graph, asAgent(who), { type: 'write', node }).code),
        ).toEqual(
          next.describe(idOf, (who, node) => {
            if (!next.reach(who).has(node)) return 'unreachable'
            return next.guarded(who, node) ? 'guardrail' : undefined
          }),
        )

        const created = Object.values(result.refs)
        if (agent) {
          const reached = before.model.reach(agent)
          expect([...after.reach(agent)].filter((id) => !reached.has(id) && !created.includes(id))).toEqual(
            [],
          )
          expect(after.guards).toEqual(before.model.guards)
        }
        for (const node of result.nodes)
          expect(stored.nodes.find(({ id }) => id === node.id)).toMatchObject(node)
        expect(stored.connections).toEqual(expect.arrayContaining(result.connections))
        for (const { id, box } of stored.nodes.filter(({ id }) => created.includes(id))) {
          expect(stored.nodes.filter((other) => other.id !== id && overlaps(box, other.box))).toEqual([])
        }
      }
    }),
    { seed: 1, numRuns: 200 },
  )
  expect(Math.min(outcomes.applied, outcomes.refused)).toBeGreaterThan(300)
})
