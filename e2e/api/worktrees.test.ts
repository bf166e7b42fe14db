// Worktrees through what befalls a whole installation: a kill, a restore, a renamed project and an import.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { run } from '../support/command.ts'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom({
    files: { 'plan.md': 'first\n', 'gone.txt': '', '../library/index.js': 'library' },
    prepare({ root, project }) {
      makeRepository({ project })
      makeRepository({ project: join(root, 'library') })
      git(project, '-c', 'protocol.file.allow=always', 'submodule', 'add', join(root, 'library'), 'library')
      git(project, 'commit', '--message=Add the library')
      mkdirSync(join(project, '.husky/_'), { recursive: true })
      writeFileSync(join(project, '.husky/_/.gitignore'), '*')
      writeFileSync(join(project, '.husky/_/pre-commit'), '#!/bin/sh\necho Linted', { mode: 0o755 })
      git(project, 'config', 'core.hooksPath', '.husky/_')
    },
  })
})
afterAll(() => wireroom.dispose())

const listed = async (where = wireroom) => (await where.api('GET W/worktrees')).worktrees
const changesIn = (folder: string) => git(folder, 'status', '--porcelain', '--untracked-files=all')
const removal = async (name: string) => (await wireroom.request(`POST W/worktrees/${name}/remove`, {})).body

test.runIf(needs('bwrap'))(
  'a sandbox has the submodules and hooks, and is not left without its worktree',
  async () => {
    const { Agent, Shell } = await wireroom.build(
      { Agent: 'agent', Shell: { kind: 'terminal', sandbox: true, worktree: 'inside' } },
      'Agent - Shell',
    )
    const command = 'cat library/index.js && git commit -q --allow-empty -m Try && git -C library status -s'
    const ran = await (await wireroom.actAs(Agent)).call('terminal_run', { node: Shell, command })
    expect(ran).toEqual({ output: 'libraryLinted\n', exitCode: 0 })

    await wireroom.batch({ op: 'configure', node: Shell, config: { worktree: null } })
    expect((await removal('inside')).error.message).toContain('"Shell" still runs in "inside"')
    await wireroom.api(`POST W/nodes/${Shell}/stop`, {})
    expect(await removal('inside')).toEqual({ keptBranch: 'wireroom/inside' })
  },
)

test.runIf(needs('bwrap'))("a sandbox starts where core.hooksPath names git's own folder", async () => {
  git(wireroom.project, 'config', 'core.hooksPath', '.git/hooks')
  onTestFinished(() => void git(wireroom.project, 'config', 'core.hooksPath', '.husky/_'))
  const { Shell } = await wireroom.build({ Shell: { kind: 'terminal', sandbox: true, worktree: 'plain' } })
  await wireroom.api(`POST W/nodes/${Shell}/start`, {})
  await wireroom.batch({ op: 'delete', node: Shell })
  expect(await removal('plain')).toEqual({})
})

test('an import makes no worktree until one of its Nodes is started', async () => {
  const nodes = Object.entries({ git: {}, file: { path: 'plan.md' }, terminal: {} }).map(
    ([kind, config], index) => ({
      id: `imported-${kind}`,
      kind,
      label: kind,
      box: { x: index * 900, y: 0, w: 760, h: 520 },
      config: { ...config, worktree: 'imported' },
    }),
  )
  const file = join(wireroom.root, 'canvas.json')
  writeFileSync(
    file,
    JSON.stringify({
      format: 'wireroom-canvas',
      version: 1,
      nodes,
      connections: [],
      guardrails: [],
      drawings: [],
    }),
  )
  expect(await run(wireroom, 'import', file, '--data', wireroom.data)).toMatchObject({ code: 0 })
  const summary = async () => JSON.stringify(await wireroom.api('GET W/nodes/imported-git/status'))
  await expect.poll(summary).toContain('is not made yet')
  expect([await listed(), git(wireroom.project, 'branch', '--list', '*imported')]).toEqual([[], ''])

  await wireroom.api('POST W/nodes/imported-terminal/start', {})
  expect(await listed()).toMatchObject([{ branch: 'wireroom/imported' }])
  await expect.poll(summary).not.toContain('is not made yet')
  await wireroom.batch(...nodes.map(({ id }) => ({ op: 'delete', node: id })))
  expect(await removal('imported')).toEqual({})
})

test('a set-up command ends with a killed runner, and then runs to its end once', async () => {
  const log = join(wireroom.root, 'set-up.log')
  const isRunning = (pid = '') => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString())
  // With job control, the first `sleep` leaves the command's process group.
  const hang = `set -m; sleep 600 & set +m; echo $$ $! > ${log}; sleep 600`
  const setup = `[ -e ${log} ] || exit 0; if [ ! -s ${log} ]; then ${hang}; fi; echo done >> ${log}`
  await wireroom.api('POST W/worktrees', { name: 'slow', setup })
  await wireroom.build({ Outside: { kind: 'terminal', worktree: 'slow' } })
  await expect.poll(listed).toMatchObject([{ state: 'ready' }])
  await wireroom.stop()
  // The folder is made again at the next start, for a Terminal with no sandbox.
  git(wireroom.project, 'worktree', 'remove', '--force', worktreeFolder(wireroom.project, 'slow'))
  writeFileSync(log, '')
  await wireroom.start()
  await expect.poll(() => readFileSync(log, 'utf8')).toMatch(/\d\n/)
  const [command, stray] = readFileSync(log, 'utf8').trim().split(' ')

  await wireroom.crash()
  await expect.poll(() => isRunning(command)).toBe(false)
  await wireroom.start()
  await expect.poll(listed).toMatchObject([{ state: 'ready' }])
  expect([isRunning(stray), readFileSync(log, 'utf8')]).toEqual([false, `${command} ${stray}\ndone\n`])
})

test('uncommitted work is in a backup, and comes back beside the original or in its place', async () => {
  const { project, data, root } = wireroom
  await wireroom.build({ Builder: { kind: 'agent', worktree: 'work' } })
  const ready = async (where: Wireroom) => {
    const find = async () => (await listed(where)).find(({ name }) => name === 'work')
    await expect.poll(find).toMatchObject({ state: 'ready' })
    return find()
  }
  const { path } = await ready(wireroom)
  writeFileSync(join(path, 'plan.md'), 'staged\n')
  git(path, 'add', 'plan.md')
  writeFileSync(join(path, 'plan.md'), 'edited\n')
  renameSync(join(path, 'gone.txt'), join(path, 'new.txt'))
  const before = changesIn(path)
  const file = join(root, 'backup.tar.gz')
  expect(await run(wireroom, 'backup', file, '--data', data)).toMatchObject({ code: 0, stderr: '' })

  const beside = new Wireroom()
  onTestFinished(() => beside.dispose())
  Object.assign(beside, { project })
  await run(beside, 'restore', file, '--data', beside.data)
  await beside.start()
  const copy = await ready(beside)
  expect([copy.branch, changesIn(copy.path)]).toEqual(['wireroom/work+2', before])

  await wireroom.stop()
  renameSync(data, `${data}.old`)
  await run(wireroom, 'restore', file, '--data', data)
  await wireroom.start()
  expect(await ready(wireroom)).toMatchObject({ path, branch: 'wireroom/work' })
  expect([changesIn(path), git(path, 'show', ':plan.md')]).toEqual([before, 'staged'])
  // The old folder is a checkout of its own, where a commit changes nothing in the new one.
  const old = path.replace(data, `${data}.old`)
  expect(changesIn(old)).toBe(before)
  git(old, 'commit', '--all', '--message=Rescue')
  expect(changesIn(path)).toBe(before)
})

test('a renamed project is told where its Canvas is, and gets it back with its worktrees', async () => {
  const { project, workspace, root, data } = wireroom
  const before = changesIn(worktreeFolder(project, 'work'))
  await wireroom.stop()
  const renamed = join(root, 'renamed')
  renameSync(project, renamed)
  Object.assign(wireroom, { project: renamed })
  const up = (...args: string[]) =>
    run(wireroom, 'up', renamed, '--data', data, '--detach', '--no-open', '--json', ...args)
  const stop = () => run(wireroom, 'stop', '--data', data)
  onTestFinished(async () => void (await stop()))
  expect((await up()).stderr).toContain(`wireroom up --moved-from '${project}'`)
  await stop()
  Object.assign(wireroom, JSON.parse((await up('--moved-from', project)).stdout))
  expect(wireroom.workspace).toBe(workspace)
  await expect.poll(listed).toContainEqual(expect.objectContaining({ name: 'work', state: 'ready' }))
  expect(changesIn(worktreeFolder(renamed, 'work'))).toBe(before)
})

test.runIf(needs('bwrap', 'git-crypt'))(
  "where the data folder's path has a space, a new worktree's has none, and git-crypt works in it",
  async () => {
    const spaced = new Wireroom()
    onTestFinished(() => spaced.dispose())
    const { project, root, home, data: first } = spaced
    spaced.writeFile('.gitattributes', 'hidden.txt filter=git-crypt diff=git-crypt\n')
    makeRepository(spaced)
    git(project, 'crypt', 'init')
    spaced.writeFile('hidden.txt', 'plain\n')
    git(project, 'add', '--all')
    git(project, 'commit', '--message=Hide a file')
    await spaced.start()
    await spaced.api('POST W/worktrees', { name: 'old' })
    await spaced.stop()
    const data = join(home, 'Application Support')
    renameSync(first, data)
    await Object.assign(spaced, { data }).start()

    const { Agent, Shell } = await spaced.build(
      {
        Agent: { kind: 'agent', worktree: 'new' },
        Shell: { kind: 'terminal', sandbox: true, worktree: 'new' },
      },
      'Agent - Shell',
    )
    const command =
      'echo more >> hidden.txt && git commit -qam More && echo last >> hidden.txt && cat hidden.txt'
    const ran = await (await spaced.actAs(Agent)).call('terminal_run', { node: Shell, command })
    expect(ran).toEqual({ output: 'plain\nmore\nlast\n', exitCode: 0 })
    expect(git(project, 'cat-file', 'blob', 'wireroom/new:hidden.txt')).toContain('GITCRYPT')
    const [old, fresh] = ['old', 'new'].map((name) => worktreeFolder(project, name))
    expect([old.startsWith(data), fresh]).toEqual([true, expect.stringMatching(/^\S+$/)])

    const file = join(root, 'backup.tar.gz')
    expect(await run(spaced, 'backup', file, '--data', data)).toMatchObject({ code: 0, stderr: '' })
    await spaced.stop()
    renameSync(data, `${data}.old`)
    await run(spaced, 'restore', file, '--data', data)
    await spaced.start()
    const find = async () => (await listed(spaced)).find(({ name }) => name === 'new')
    await expect.poll(find).toMatchObject({ state: 'ready', path: expect.stringMatching(/^\S+$/) })
    const { path } = await find()
    expect(path).not.toBe(fresh)
    for (const folder of [path, fresh])
      expect(readFileSync(join(folder, 'hidden.txt'), 'utf8')).toBe(ran.output)
  },
)
