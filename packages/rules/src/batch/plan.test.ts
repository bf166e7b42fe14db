import { applyChanges, limits, overlaps, textOf } from '@wireroom/graph'
import { describe, expect, test } from 'vitest'
import { decide } from '../decide/decide.ts'
import { isSandboxed } from '../decide/lineage.ts'
import { writtenSources } from '../decide/sources.ts'
import { applyBatch, asAgent, mustApply, owner, sketch } from '../sketch.ts'
import { canvasView } from '../views/canvas.ts'
import { needsRunner, planBatch } from './plan.ts'

const builder = asAgent('builder')
const editing = { builder: { allowEditing: true } }
const create = (kind: string, config?: object, ref = 'new') => ({
  op: 'create',
  ref,
  kind,
  label: 'New',
  config,
})
const disk = (...files: string[]) => ({
  in: () => disk(...files),
  resolve(written: string) {
    const source = writtenSources.resolve(written)
    return { ...source, exists: files.includes(source.path) }
  },
})

describe('an agent', () => {
  test('moves and reveals any Node whatever its settings, and learns only its layout', () => {
    const graph = sketch('builder, file')
    const plan = planBatch(graph, builder, [
      { op: 'place', node: 'file', box: { y: 50 } },
      { op: 'reveal', node: 'file' },
    ])
    expect(plan.result.nodes).toEqual([
      { id: 'file', kind: 'file', label: 'file', box: { x: 1000, y: 50, w: 560, h: 420 } },
    ])
    expect(plan.effects).toEqual([{ type: 'reveal', node: 'file' }])
    expect(needsRunner(plan)).toBe(false)
  })

  test.each([
    create('note'),
    { op: 'connect', a: 'builder', b: 'file' },
    { op: 'disconnect', a: 'builder', b: 'terminal' },
    { op: 'set_env', a: 'file', b: 'terminal', env: 'OTHER' },
    { op: 'rename', node: 'file', label: 'Renamed' },
    { op: 'configure', node: 'schedule', config: { payload: 'Check the build' } },
  ])('needs editing allowed for $op, from the moment it is set', (op) => {
    const graph = sketch('schedule - builder - terminal -$SQL- file')
    expect(applyBatch(graph, builder, [op])).toMatchObject({ code: 'editing_disabled', about: { op: 0 } })
    mustApply(graph, [{ op: 'configure', node: 'builder', config: { allowEditing: true } }])
    expect(applyBatch(graph, builder, [op]).code).toBeUndefined()
  })

  test.each([
    { op: 'delete', node: 'note' },
    { op: 'guard', agent: 'builder', node: 'note', on: false },
    { op: 'guard', agent: 'peer', node: 'note', on: true },
    { op: 'grant', agent: 'builder', node: 'git', connectors: ['git-commit'] },
    { op: 'release', agent: 'peer' },
    { op: 'configure', node: 'builder', config: { sandbox: false } },
    { op: 'configure', node: 'note', config: { color: 'blue' } },
    { op: 'disconnect', a: 'builder', b: 'note' },
    { op: 'disconnect', a: 'note', b: 'builder' },
    { op: 'disconnect', a: 'builder', b: 'git' },
    { op: 'disconnect', a: 'builder', b: 'peer' },
    create('git'),
    create('agent', { provider: 'custom', command: 'sh' }),
    create('agent', { args: ['--anything'] }),
    create('agent', { permissionMode: 'bypassPermissions' }),
    create('agent', { allowEditing: true }),
  ])('is never allowed %j', (op) => {
    const graph = sketch('builder -ro- note - peer -[agent-interrupt]- builder - git', editing)
    expect(applyBatch(graph, builder, [op]).code).toBe('human_only')
  })

  test('cannot draw the first wire to a Node outside its reach, even from a Node that it created', () => {
    const graph = sketch('builder, note', editing)
    const refusal = applyBatch(graph, builder, [create('agent'), { op: 'connect', a: '$new', b: 'note' }])
    expect(refusal).toMatchObject({ code: 'unreachable', about: { op: 1, node: 'note' } })
  })

  test('keeps the scope that it started the batch with', () => {
    const graph = sketch('builder - peer - note', editing)
    const ops = [
      { op: 'disconnect', a: 'builder', b: 'peer' },
      { op: 'rename', node: 'note', label: 'Still mine' },
    ]
    mustApply(graph, ops, builder)
    expect(applyBatch(graph, builder, ops.slice(1)).code).toBe('unreachable')
  })

  test('adds wires that carry no connectors', () => {
    const graph = sketch('builder - peer -[git-full-access]- git', editing)
    const { connections } = mustApply(graph, [{ op: 'connect', a: 'builder', b: 'git' }], builder)
    expect(connections).toEqual([{ a: 'builder', b: 'git' }])
  })

  test.each([
    { op: 'connect', a: 'spec', b: 'terminal', env: 'PLAN' },
    { op: 'set_env', a: 'file', b: 'terminal', env: 'PATH' },
    { op: 'disconnect', a: 'file', b: 'terminal' },
    { op: 'rename', node: 'spec', label: 'Renamed' },
    create('spec', { path: 'docs/spec.md' }),
  ])('is stopped by its Guardrails at %j', (op) => {
    const graph = sketch('builder -ro- terminal -$SQL- file, builder -ro- spec', editing)
    expect(applyBatch(graph, builder, [op]).code).toBe('guardrail')
  })

  test("that another created keeps its creator's Guardrails and sandbox, until a person releases it", () => {
    const graph = sketch('builder -ro- note', { builder: { allowEditing: true, sandbox: true } })
    const spawn = (creator: string) =>
      mustApply(
        graph,
        [create('agent', { role: 'Help' }), { op: 'connect', a: '$new', b: 'note' }],
        asAgent(creator),
      )
    const { refs, nodes } = spawn('builder')
    expect(nodes[0]).toMatchObject({ config: { allowEditing: false, sandbox: true }, boundTo: ['builder'] })
    mustApply(graph, [{ op: 'configure', node: refs.new, config: { allowEditing: true, sandbox: false } }])
    const grandchild = spawn(refs.new).refs.new
    mustApply(graph, [{ op: 'configure', node: grandchild, config: { sandbox: false } }])
    const standing = () => [
      decide(graph, asAgent(grandchild), { type: 'write', node: 'note' }).code,
      isSandboxed(graph, grandchild),
    ]

    mustApply(graph, [{ op: 'delete', node: 'builder' }])
    expect(standing()).toEqual(['guardrail', true])
    mustApply(graph, [{ op: 'release', agent: grandchild }])
    expect(standing()).toEqual([undefined, false])
  })

  test('creates eight agents at most, or as many as the runner says are spare', () => {
    const graph = sketch('builder', editing)
    const many = (count: number) =>
      Array.from({ length: count }, (_, index) => create('agent', {}, `${index}`))
    expect(applyBatch(graph, builder, many(9))).toMatchObject({ code: 'too_large', about: { op: 8 } })
    mustApply(graph, many(8), builder)
    expect(applyBatch(graph, builder, many(1)).code).toBe('too_large')
    expect(applyBatch(graph, builder, many(1), { spareAgents: 1 }).code).toBeUndefined()
  })
})

describe('a batch', () => {
  test('is one transaction, and answers with defaults and tidy paths', () => {
    const graph = sketch('terminal')
    let updates = 0
    graph.doc.on('update', () => updates++)
    const { refs, nodes } = mustApply(graph, [
      create('note', { text: 'First words' }, 'note'),
      create('file', { path: './sql//check.sql' }),
      { op: 'connect', a: '$new', b: 'terminal', env: 'SQL' },
    ])
    expect(updates).toBe(1)
    expect(nodes.map(({ config }) => config)).toEqual([
      { color: 'yellow', passesReach: true },
      { path: 'sql/check.sql', passesReach: true },
    ])
    expect(textOf(graph.doc, refs.note).toString()).toBe('First words')
  })

  test.each([
    [null, 'invalid', /expected object/],
    [{ op: 'explode' }, 'invalid', /^op:/],
    [{ op: 'place', node: 'note', box: { w: 0 } }, 'invalid', /^box\.w:/],
    [{ op: 'place', node: 'note', box: { x: Number.NaN } }, 'invalid', /^box\.x:/],
    [{ op: 'rename', node: 'note', label: ' ' }, 'invalid', /^label:/],
    [{ op: 'rename', node: 'note', label: 'two\nlines' }, 'invalid', /one line/],
    [{ op: 'rename', node: 'note', label: 'x'.repeat(201) }, 'too_large', /200 characters/],
    [{ op: 'rename', node: '$later', label: 'Early' }, 'not_found', /\$later/],
    [{ op: 'rename', node: '__proto__', label: 'Odd' }, 'not_found', /__proto__/],
    [create('note', {}, 'first'), 'invalid', /used twice/],
    [create('note', { text: 'x'.repeat(64_001) }), 'too_large', /64,000 characters/],
    [create('note', { colour: 'blue' }), 'invalid', /no setting "colour"/],
    [create('note', { constructor: 1 }), 'invalid', /no setting "constructor"/],
    [create('file'), 'invalid', /^config\.path:/],
    [create('file', { path: '../up' }), 'invalid', /outside the project/],
    [create('file', { path: 'a\0b' }), 'invalid', /NUL/],
    [create('agent', { provider: 'custom' }), 'invalid', /needs a command/],
    [create('database', { engine: 'sqlite' }), 'invalid', /needs the path/],
    [create('database', { engine: 'postgres', url: 'postgres://' }), 'invalid', /no setting "url"/],
  ])('names the step and the cause of refusal %#', (op, code, message) => {
    const refusal = applyBatch(sketch('note'), owner, [create('note', {}, 'first'), op])
    expect(refusal).toMatchObject({ code, message: expect.stringMatching(message), about: { op: 1 } })
  })

  test('merges settings, and null returns one to its default', () => {
    const graph = sketch('builder', { builder: { role: 'Build', model: 'large', sandbox: true } })
    mustApply(graph, [{ op: 'configure', node: 'builder', config: { model: null, sandbox: null } }])
    expect(graph.node('builder').config).toEqual({
      provider: 'claude',
      role: 'Build',
      allowEditing: false,
      holdMessages: false,
      sandbox: true,
      network: 'public',
      hosts: [],
      passesReach: true,
    })
  })

  test("plans a new Specification's file under a free name, and adopts only one that exists", () => {
    const graph = sketch('builder')
    const sources = disk('docs/café-plan.md', 'PLAN.md')
    const spec = (config?: object) => ({ op: 'create', kind: 'spec', label: 'Café: plan!', config })
    const plan = planBatch(graph, owner, [spec(), spec({ body: 'Text' }), spec({ path: 'PLAN.md' })], {
      sources,
    })
    expect(plan.effects).toMatchObject([
      { type: 'new_spec', path: 'docs/café-plan-2.md' },
      { type: 'new_spec', path: 'docs/café-plan-3.md', body: 'Text' },
      { type: 'adopt_spec', path: 'PLAN.md' },
    ])
    expect(needsRunner(plan)).toBe(true)
    expect(planBatch(graph, owner, [spec({ path: 'absent.md' })], { sources }).code).toBe('not_found')
    expect(planBatch(graph, owner, [spec({ path: 'PLAN.md', body: '' })], { sources }).code).toBe('conflict')
    expect(planBatch(graph, owner, [create('spec'), { op: 'delete', node: '$new' }]).effects).toEqual([])
  })

  test('places a Node beside its neighbour, or elsewhere when that stands at the edge of the Canvas', () => {
    const graph = sketch('note, note2, builder')
    const add = () => mustApply(graph, [create('note'), { op: 'connect', a: '$new', b: 'builder' }])
    expect(add().nodes[0].box).toMatchObject({ x: 2900, y: 0 })
    mustApply(graph, [{ op: 'place', node: 'builder', box: { x: 1e8, y: 1e8 } }])
    expect(graph.reaches('builder', add().refs.new)).toBe(true)
  })

  test('of the most operations allowed places every Node clear of the others', () => {
    const graph = sketch('builder', editing)
    const ops = Array.from({ length: limits.batchOperations / 2 }, (_, index) => [
      create(index % 3 ? 'note' : 'terminal', {}, `${index}`),
      { op: 'connect', a: 'builder', b: `$${index}` },
    ]).flat()
    expect(applyBatch(graph, builder, [...ops, create('note')]).message).toContain('1,000 operations')
    mustApply(graph, ops, builder)
    const boxes = canvasView(graph).nodes.map(({ box }) => box)
    expect(graph.reach('builder').size).toBe(501)
    expect(boxes.filter((box) => boxes.some((other) => other !== box && overlaps(box, other)))).toEqual([])
  })

  test('cannot pass the limit on Nodes, and can make room first', () => {
    const graph = sketch('note')
    const filler = Array.from({ length: limits.nodes - 1 }, (_, index) => ({
      type: 'create',
      node: `n${index}`,
      fields: { kind: 'note', label: 'Filler', box: { x: index * 400, y: 1000, w: 320, h: 260 } },
    }))
    applyChanges(graph, filler)
    expect(applyBatch(graph, owner, [create('note')]).message).toContain('10,000 Nodes')
    mustApply(graph, [{ op: 'delete', node: 'note' }, create('note')])
    expect(graph.nodes.size).toBe(limits.nodes)
  })
})
