// A question of Ask first names its target, and dies with it.
import { rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Asker } from '../support/asker.ts'
import { git, makeRepository } from '../support/git.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom({
    files: { 'a.txt': 'a', 'b.txt': 'b', 'build/made.txt': '' },
    prepare({ project }) {
      symlinkSync('a.txt', join(project, 'link.txt'))
      makeRepository({ project })
      git(project, 'remote', 'add', 'origin', '../first.git')
    },
  })
})
afterAll(() => wireroom.dispose())

const configure = (config) => (node) => wireroom.batch({ op: 'configure', node, config })
const conflict = { error: { code: 'conflict', message: expect.stringContaining('no longer points') } }

test('the question goes when the Node is pointed elsewhere, and not when it is renamed', async () => {
  // Sockets in an empty folder, so that nothing is dialled.
  const enter = (user) => (node) =>
    wireroom.api(`POST W/nodes/${node}/secret`, { value: `postgres://${user}@/shop?host=${wireroom.home}` })
  const socket = join(wireroom.home, 'engine.sock')
  const query = ['db_run_query', { sql: 'CREATE TABLE made (x int)' }]
  const write = ['code_write', { text: 'written' }]
  function relink() {
    rmSync(join(wireroom.project, 'link.txt'))
    symlinkSync('b.txt', join(wireroom.project, 'link.txt'))
  }
  const page = { kind: 'browser', url: 'http://me:secret@localhost:1/a' }
  const cases = [
    [{ kind: 'database', engine: 'sqlite', path: 'a.db' }, query, 'a.db', configure({ path: 'b.db' })],
    [{ kind: 'database', engine: 'postgres' }, query, 'localhost:5432/shop', enter('other'), enter('owner')],
    [{ kind: 'docker', socket }, ['docker_list'], socket, configure({ socket: `${socket}2` })],
    [{ kind: 'git', path: 'one' }, ['git_status'], 'one', configure({ path: 'two' })],
    [{ kind: 'code', path: 'a.txt' }, write, 'a.txt', configure({ path: 'b.txt' })],
    [{ kind: 'code', path: 'link.txt' }, write, 'link.txt', relink],
    [page, ['browser_read'], 'http://localhost:1/a', configure({ url: 'localhost:1/b' })],
    [
      page,
      ['browser_navigate', { go: 'reload' }],
      'http://localhost:1/a',
      configure({ url: 'localhost:1/b' }),
    ],
    [
      { kind: 'agent', worktree: 'one' },
      ['agent_interrupt'],
      'in the worktree one',
      configure({ worktree: null }),
    ],
  ]
  await Promise.all(
    cases.map(async ([Tool, [operation, args], name, move, prepare]) => {
      const asker = await Asker.of(wireroom, Tool, `${operation.split('_')[0]}-full-access`)
      await prepare?.(asker.node)
      const { title, outcome } = await asker.ask(operation, args)
      expect(title).toContain(`(${name})`)
      await wireroom.batch({ op: 'rename', node: asker.node, label: 'Renamed' })
      expect(await asker.questions()).toHaveLength(1)
      await move(asker.node)
      expect(await outcome, name).toMatchObject(conflict)
      expect(await asker.questions()).toEqual([])
    }),
  )
})

test('an approval for git holds for one branch and one remote, also while it waits its turn', async () => {
  const { project } = wireroom
  const asker = await Asker.of(wireroom, 'git', 'git-full-access')
  const commit = () => asker.ask('git_commit', { message: 'Approved' })
  wireroom.writeFile('a.txt', 'changed')
  for (const [name, ...change] of [
    ['on the branch main', 'switch', '--create', 'release'],
    ['on the branch release', 'remote', 'set-url', 'origin', '../second.git'],
    ['on the branch release', 'switch', '--detach'],
    [`at the commit ${git(project, 'rev-parse', '--short=8', 'HEAD')}`, 'switch', 'main'],
  ]) {
    const { title, approve } = await commit()
    expect(title).toContain(`(${name})`)
    git(project, ...change)
    expect(await approve()).toMatchObject(conflict)
  }

  // A commit holds the repository's turn in its hook, and leaves it on another branch.
  const hook = '#!/bin/sh\nrm "$0"\nuntil [ -e .git/go ]; do sleep 0.05; done\ngit switch -q release'
  writeFileSync(join(project, '.git/hooks/post-commit'), hook, { mode: 0o755 })
  const [first, late] = [
    await asker.ask('git_commit', { message: 'First', paths: ['a.txt'] }),
    await commit(),
  ]
  await first.answer()
  await expect.poll(() => git(project, 'log', '-1', '--format=%s')).toBe('First')
  await late.answer()
  const isAdmitted = ({ summary, refused }) => !refused && summary.startsWith('committed "Approved"')
  await expect.poll(async () => (await wireroom.activity()).some(isAdmitted)).toBe(true)
  wireroom.writeFile('.git/go', '')
  expect(await late.outcome).toMatchObject(conflict)

  wireroom.writeFile('b.txt', 'changed')
  const { approve } = await commit()
  git(project, 'commit', '--allow-empty', '--message=Meanwhile')
  expect(await approve()).toMatchObject({ subject: 'Approved' })
  expect(git(project, 'log', '--format=%s')).toBe('Approved\nMeanwhile\nStart the project')
})

test("an approval for a Terminal holds for one folder and one program, and outlasts another's command", async () => {
  const asker = await Asker.of(wireroom, 'terminal')
  const { node } = asker
  const { Other } = await wireroom.build({ Other: 'agent' })
  await wireroom.batch({ op: 'connect', a: Other, b: node })
  const other = await wireroom.actAs(Other)
  const run = (command: string) => other.call('terminal_run', { node, command })

  await run('cd build')
  const [listing, removal] = [
    await asker.ask('terminal_run', { command: 'ls' }),
    await asker.ask('terminal_run', { command: 'rm *.txt' }),
  ]
  expect(removal.title).toContain(`(in ${wireroom.project}/build)`)
  await run('true')
  expect(await listing.approve()).toMatchObject({ output: 'made.txt\n' })
  await run('cd ..')
  expect(await removal.approve()).toMatchObject(conflict)

  const command = 'until [ -e go ]; do sleep 0.05; done'
  const program = await asker.ask('terminal_run', { command })
  await program.answer()
  await expect.poll(async () => (await other.call('terminal_read', { node })).text).toContain(command)
  const keys = await asker.ask('terminal_input', { text: 'yes\n' })
  expect(keys.title).toContain(`"${command}" in`)
  wireroom.writeFile('go', '')
  await program.outcome
  expect(await keys.approve()).toMatchObject(conflict)
})
