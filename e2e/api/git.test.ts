import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { createWorktree, gitCommit, gitLog, removeWorktree } from '@wireroom/protocol'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { checkConnectors } from '../support/connectors.ts'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
let live: LiveClient
beforeAll(async () => {
  wireroom = await startWireroom()
  live = await openLive(wireroom)
})
afterAll(() => {
  live.close()
  return wireroom.dispose()
})

/** A Git Node on a folder of its own, and an agent with full access to it. */
async function addGit(path, { init = true } = {}) {
  const folder = join(wireroom.project, path)
  const write = (file, text) => wireroom.writeFile(join(path, file), text)
  write('plan.md', 'first\n')
  if (init) makeRepository({ project: folder })
  const ids = await wireroom.build({ Builder: 'agent', Repo: { kind: 'git', path } }, 'Builder - Repo')
  await wireroom.batch({ op: 'grant', agent: ids.Builder, node: ids.Repo, connectors: ['git-full-access'] })
  const agent = await wireroom.actAs(ids.Builder)
  return { ...ids, folder, write, call: (operation, args) => agent.operate(ids.Repo, operation, args) }
}

test('each connector allows its own operations and refuses all others', async () => {
  const { Builder, Repo, write } = await addGit('connectors')
  let count = 0
  const calls = {
    git_log: {},
    git_status: {},
    git_diff: {},
    git_show: {},
    git_stage: () => {
      write('plan.md', `${count++}`)
      return { paths: ['plan.md'] }
    },
    git_commit: { message: 'Change the plan' },
    git_branch: { name: 'idea' },
    git_switch: { branch: 'idea' },
  }
  const allows = {
    'git-log': ['git_log', 'git_status', 'git_diff', 'git_show'],
    'git-commit': ['git_stage', 'git_commit'],
    'git-full-access': Object.keys(calls),
  }
  await checkConnectors(wireroom, { agent: Builder, node: Repo, calls, allows })
})

test("status, diffs, staging, commits and history, whatever the user's configuration", async () => {
  const { Repo, folder, write, call } = await addGit('work')
  for (const setting of [
    'color.ui=always',
    'diff.noprefix=true',
    'diff.external=false',
    'status.showUntrackedFiles=no',
  ]) {
    git(folder, 'config', ...setting.split('='))
  }
  git(folder, 'mv', 'plan.md', 'the plän.md')
  write('docs/new one.md', 'new\r\n')
  symlinkSync('docs', join(folder, 'link'))
  expect(await call('git_status')).toMatchObject({
    branch: 'main',
    files: [
      { path: 'the plän.md', from: 'plan.md', staged: 'renamed' },
      { path: 'docs/new one.md', unstaged: 'untracked' },
      { path: 'link', unstaged: 'untracked' },
    ],
  })
  expect((await call('git_diff')).diff).toMatch(
    /rename to the plän.md.*\+\+\+ b\/docs\/new one.md.*\+new\r\n/s,
  )
  expect((await call('git_diff', { staged: true })).diff).not.toContain('new one')
  expect((await call('git_diff', { staged: false })).diff).not.toContain('plän')

  const message = '# Añadir docs\n\nWith a body.'
  const made = await call('git_commit', { message, paths: ['docs'] })
  expect(made).toMatchObject({ subject: '# Añadir docs', author: 'Owner', refs: ['main'] })
  expect(await call('git_show', { ref: made.id })).toMatchObject({
    body: 'With a body.',
    diff: expect.stringMatching(/^diff --git a\/docs/),
  })
  await call('git_commit', { message: 'Rename', paths: ['plan.md', 'the plän.md'] })
  expect((await call('git_stage', { paths: ['link'] })).files).toEqual([{ path: 'link', staged: 'added' }])
  expect((await call('git_stage', { paths: ['link'], unstage: true })).files).toEqual([
    { path: 'link', unstaged: 'untracked' },
  ])
  await call('git_commit', { message: 'Everything' })
  expect((await call('git_commit', { message: 'Nothing' })).error.message).toContain('nothing to commit')

  const subjects = async (args) => (await call('git_log', args)).commits.map(({ subject }) => subject)
  expect(await subjects({ limit: 2, skip: 1 })).toEqual(['Rename', '# Añadir docs'])
  expect(await subjects({ path: 'docs' })).toEqual(['# Añadir docs'])
  await expect
    .poll(() => live.statuses.get(Repo)?.toolUse)
    .toMatchObject({ by: 'Builder', did: 'read the history' })

  write('large.txt', 'A line.\n'.repeat(300_000))
  expect(await call('git_diff')).toMatchObject({ limited: true, truncated: true })
})

test('what starts with a dash, or looks like a pattern, stays a value', async () => {
  const { folder, write, call } = await addGit('dashes')
  const output = `--output=${join(wireroom.root, 'written')}`
  for (const ref of [output, '--all', '-', '^main']) {
    for (const operation of ['git_log', 'git_show', 'git_diff']) {
      expect((await call(operation, { ref })).error?.code, `${operation} ${ref}`).toBe('not_found')
    }
    expect((await call('git_branch', { name: 'idea', from: ref })).error?.code).toBe('not_found')
    expect((await call('git_switch', { branch: ref })).error?.code).toBe('not_found')
  }
  expect(await call('git_diff', { paths: [output] })).toEqual({ diff: '' })
  expect((await call('git_branch', { name: '-D' })).error.message).toContain('not a valid branch name')
  expect(existsSync(join(wireroom.root, 'written'))).toBe(false)

  wireroom.writeFile('outside.txt', 'private')
  expect(
    (await call('git_diff', { staged: false, paths: ['../outside.txt', 'plan.md'] })).error.message,
  ).toContain('outside')

  for (const name of ['-', '--all', '*.md', 'other.md']) write(name, `I am ${name}\n`)
  expect((await call('git_diff', { paths: ['-'] })).diff).toContain('+I am -')
  expect(await call('git_commit', { message: '--amend', paths: ['--all', '*.md'] })).toMatchObject({
    subject: '--amend',
  })
  expect(git(folder, 'show', '--format=', '--name-only')).toBe('*.md\n--all')
})

test("the user's hooks run, a viewer only reads, and a switch keeps to Guardrails and loses nothing", async () => {
  const { Builder, Repo: node, folder, write, call } = await addGit('rules')
  write('.git/hooks/pre-commit', '#!/bin/sh\necho Lint failed\nexit 1\n')
  chmodSync(join(folder, '.git/hooks/pre-commit'), 0o755)
  expect(await call('git_branch', { name: 'idea' })).toMatchObject({ current: 'main' })
  expect(await call('git_switch', { branch: 'idea' })).toMatchObject({ branch: 'idea' })
  write('plan.md', 'second\n')
  expect((await call('git_commit', { message: 'Change' })).error.message).toBe('Lint failed')
  rmSync(join(folder, '.git/hooks/pre-commit'))

  const viewer = await openLive(wireroom, await wireroom.invite('viewer', 'Guest'))
  expect((await viewer.peer.call(gitLog, { node })).commits).toHaveLength(1)
  expect(await viewer.peer.call(gitCommit, { node, message: 'Change' })).toMatchObject({ code: 'forbidden' })
  viewer.close()
  expect(await live.peer.call(gitCommit, { node, message: 'Change' })).toMatchObject({ subject: 'Change' })

  write('plan.md', 'third\n')
  expect((await call('git_switch', { branch: 'main' })).error.message).toContain('would be overwritten')
  write('plan.md', 'second\n')
  const { Plan } = await wireroom.build({ Plan: { kind: 'file', path: 'rules/plan.md' } })
  await wireroom.batch(
    { op: 'connect', a: Builder, b: Plan },
    { op: 'guard', agent: Builder, node: Plan, on: true },
  )
  expect((await call('git_switch', { branch: 'main' })).error.code).toBe('guardrail')
  expect(readFileSync(join(folder, 'plan.md'), 'utf8')).toBe('second\n')
})

test('a folder that is no repository says so, and recovers before its first commit', async () => {
  const { Repo, folder, call } = await addGit('plain', { init: false })
  const summary = () => live.statuses.get(Repo)?.summary
  await expect
    .poll(summary)
    .toMatchObject({ tone: 'failed', detail: expect.stringContaining('Run "git init"') })
  expect((await call('git_log')).error.message).toBe(summary().detail)
  git(folder, 'init')
  await expect.poll(summary).toBeUndefined()
  expect(await call('git_log')).toEqual({ commits: [] })
  expect((await call('git_diff')).diff).toContain('+first')
  await call('git_stage', { paths: ['.'] })
  expect((await call('git_stage', { paths: ['.'], unstage: true })).files).toEqual([
    { path: 'plan.md', unstaged: 'untracked' },
  ])

  const { File } = await wireroom.build({ File: { kind: 'git', path: 'plain/plan.md' } })
  await expect.poll(() => live.statuses.get(File)?.summary?.detail).toContain('There is no folder')
})

test('a Terminal and a Git Node share a worktree, which outlasts a restart and is not removed under them', async () => {
  await wireroom.stop()
  for (const name of readdirSync(wireroom.project)) rmSync(join(wireroom.project, name), { recursive: true })
  mkdirSync(join(wireroom.project, 'src'))
  writeFileSync(join(wireroom.project, 'src/main.js'), '')
  makeRepository(wireroom)
  await wireroom.start()
  const { Builder, Shell, Repo } = await wireroom.build(
    {
      Builder: 'agent',
      Shell: { kind: 'terminal', worktree: 'fix', cwd: 'src' },
      Repo: { kind: 'git', worktree: 'fix' },
    },
    'Builder - Shell',
    'Builder - Repo',
  )
  const agent = await wireroom.actAs(Builder)
  expect(await agent.call('terminal_run', { node: Shell, command: 'touch made' })).toMatchObject({
    exitCode: 0,
  })
  expect(await agent.operate(Repo, 'git_status')).toMatchObject({
    branch: 'wireroom/fix',
    files: [{ path: 'src/made' }],
  })
  expect(git(wireroom.project, 'status', '--porcelain')).toBe('')

  await wireroom.stop()
  await wireroom.start()
  live = await openLive(wireroom)
  await expect
    .poll(() => live.statuses.get(Shell)?.worktree)
    .toMatchObject({ state: 'ready', branch: 'wireroom/fix' })
  expect((await live.peer.call(removeWorktree, { name: 'fix' })).message).toContain('works in "fix"')
  await wireroom.batch({ op: 'delete', node: Shell }, { op: 'delete', node: Repo })
  expect((await live.peer.call(removeWorktree, { name: 'fix' })).message).toContain('uncommitted')
})

test('a worktree starts from its base and is set up first, and removing it keeps what is not merged', async () => {
  const { project } = wireroom
  git(project, 'branch', 'release')
  git(project, 'commit', '--allow-empty', '--message=After the release')
  await live.peer.call(createWorktree, { name: 'patch', base: 'release', setup: 'echo set up > ready' })
  const { Builder, Shell } = await wireroom.build(
    { Builder: 'agent', Shell: { kind: 'terminal', worktree: 'patch' } },
    'Builder - Shell',
  )
  const command = 'cat ready && git add ready && git commit -qm Patch'
  const ran = await (await wireroom.actAs(Builder)).call('terminal_run', { node: Shell, command })
  expect(ran).toEqual({ output: 'set up\n', exitCode: 0 })

  const folder = worktreeFolder(project, 'patch')
  await wireroom.batch({ op: 'delete', node: Shell })
  expect(await live.peer.call(removeWorktree, { name: 'patch' })).toEqual({ keptBranch: 'wireroom/patch' })
  expect(existsSync(folder)).toBe(false)
  expect(git(project, 'log', '--format=%s', 'wireroom/patch')).toBe('Patch\nStart the project')
})

test("hooks get none of Wireroom's own settings, and what they refuse or spoil is told as it is", async () => {
  const { folder, write, call } = await addGit('hooks')
  const hook = (name, script) =>
    writeFileSync(join(folder, '.git/hooks', name), `#!/bin/sh\n${script}`, { mode: 0o755 })
  git(folder, 'init', '--bare', '.git/mirror.git')
  hook('pre-commit', '(cd .git/mirror.git && git branch) && ! git grep --cached broken')
  write('plan.md', 'broken\n')
  expect((await call('git_commit', { message: 'Change' })).error.message).toBe('plan.md:broken')
  write('plan.md', 'mended\n')
  expect(await call('git_commit', { message: 'Change' })).toMatchObject({ subject: 'Change' })
  expect(git(folder, 'show', 'HEAD:plan.md')).toBe('mended')

  hook('post-checkout', 'echo No such tool; exit 1')
  git(folder, 'branch', 'idea')
  expect(await call('git_switch', { branch: 'idea' })).toMatchObject({
    branch: 'idea',
    warning: expect.stringContaining('No such tool'),
  })
})

test('a commit of paths keeps a file untracked that was removed from the index, and commits nothing else', async () => {
  const { folder, write, call } = await addGit('untracking')
  for (const name of ['build/out', 'build/kept', 'other']) write(name, name)
  await call('git_commit', { message: 'Add' })
  git(folder, 'rm', '--cached', 'plan.md', 'build/out')
  for (const name of ['build/kept', 'other']) write(name, 'changed')
  git(folder, 'add', 'other')
  await call('git_commit', { message: 'Untrack', paths: ['plan.md', 'build'] })
  expect(git(folder, 'show', '--format=', '--name-status')).toBe('M\tbuild/kept\nD\tbuild/out\nD\tplan.md')
  expect(git(folder, 'status', '--porcelain')).toBe('M  other\n?? build/out\n?? plan.md')

  git(folder, 'rm', '-r', '--cached', 'build')
  write('.gitignore', 'build\n')
  await call('git_commit', { message: 'Ignore', paths: ['build/', '.gitignore'] })
  expect(git(folder, 'show', '--format=', '--name-status')).toBe('A\t.gitignore\nD\tbuild/kept')
})
