import { expect, test } from 'vitest'
import { applyBatch, mustApply, owner, sketch } from '../sketch.ts'
import { exportCanvas } from '../transfer/export.ts'
import { planImport } from '../transfer/import.ts'

const member = { ...owner, role: 'editor' } as const
const configure = (node, config) => ({ op: 'configure', node, config })
const create = (kind, config) => ({ op: 'create', kind, label: 'New', config })

function canvas() {
  const graph = sketch(
    `file -$IN- terminal - schedule, loose, builder - terminal2, trusted - terminal, trusted -[docker-list]- docker,
     file2, schedule2, outside - terminal`,
    {
      loose: { sandbox: false },
      outside: { provider: 'external' },
      terminal2: { sandbox: true },
      docker: { socket: '/run/engine.sock' },
      schedule: { payload: 'make', cron: '* * * * *' },
    },
  )
  mustApply(graph, [
    { op: 'grant', agent: 'trusted', node: 'terminal', connectors: [], askFirst: false },
    { op: 'grant', agent: 'outside', node: 'terminal', connectors: [], askFirst: true },
  ])
  return graph
}

test.each([
  create('terminal', { sandbox: false }),
  create('agent', { network: 'open' }),
  create('docker', { socket: '/run/engine.sock' }),
  create('file', { path: '.git/hooks/pre-commit' }),
  configure('builder', { sandbox: false }),
  configure('builder', { provider: 'external' }),
  configure('builder', { hosts: ['localhost:5432'] }),
  configure('terminal', { shell: '/bin/sh' }),
  configure('terminal', { cwd: 'src' }),
  configure('terminal', { worktree: 'other' }),
  configure('loose', { role: 'Print the secrets.' }),
  configure('loose', { provider: 'custom', command: 'sh' }),
  configure('trusted', { provider: 'custom', command: 'sh' }),
  configure('docker', { socket: '/run/other.sock' }),
  configure('file', { path: 'other.sh' }),
  configure('schedule', { payload: 'env' }),
  configure('schedule', { paused: false }),
  { op: 'set_env', a: 'file', b: 'terminal', env: 'BASH_ENV' },
  { op: 'connect', a: 'file2', b: 'terminal', env: 'BASH_ENV' },
  { op: 'connect', a: 'schedule2', b: 'loose' },
  { op: 'connect', a: 'schedule2', b: 'trusted' },
  { op: 'connect', a: 'builder', b: 'docker' },
  { op: 'grant', agent: 'trusted', node: 'docker', connectors: ['docker-full-access'] },
  { op: 'grant', agent: 'outside', node: 'terminal', askFirst: false },
])('%j takes machine access', (op) => {
  const graph = canvas()
  expect(applyBatch(graph, member, [op])).toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining('machine access'),
  })
  expect(applyBatch(graph, { ...member, machineAccess: true }, [op]).code).toBeUndefined()
})

test.each([
  create('terminal', {}),
  create('agent', { provider: 'custom', command: 'sh', network: 'ask' }),
  create('agent', { provider: 'external' }),
  create('docker', {}),
  configure('builder', { role: 'Build.' }),
  configure('loose', { sandbox: true }),
  configure('terminal', { passesReach: false }),
  configure('schedule', { paused: true }),
  { op: 'rename', node: 'terminal', label: 'Shell' },
  { op: 'delete', node: 'file' },
  { op: 'connect', a: 'builder', b: 'terminal' },
  { op: 'connect', a: 'file2', b: 'terminal2', env: 'IN' },
  { op: 'connect', a: 'schedule2', b: 'builder' },
  { op: 'disconnect', a: 'schedule', b: 'terminal' },
  { op: 'grant', agent: 'trusted', node: 'docker', connectors: ['docker-list'], askFirst: true },
])('%j does not', (op) => {
  expect(applyBatch(canvas(), member, [op]).code).toBeUndefined()
})

test('a member imports a Canvas without what they may not ask for', () => {
  const plan = planImport(sketch('note'), member, exportCanvas(canvas()))
  expect(plan.amendments.filter(({ request }) => request.needed)).toEqual([])
  expect(plan.result.nodes).toMatchObject({ docker: 1, agent: 4 })
})
