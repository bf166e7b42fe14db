import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Store } from '../store/store.ts'
import { locateCheckouts } from '../workspace/checkouts.ts'
import { Worktrees } from './worktrees.ts'

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim()

function commit(folder, file) {
  writeFileSync(join(folder, file), file)
  git(folder, 'add', '.')
  git(folder, 'commit', '-m', `Add ${file}`)
}

async function open({ init = true, inside = '' } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'wireroom-')))
  const project = join(root, 'my projé', inside)
  mkdirSync(project, { recursive: true })
  vi.stubEnv('HOME', root)
  vi.stubEnv('SHELL', '/bin/sh')
  if (init) {
    git(join(root, 'my projé'), 'init', '-b', 'main')
    commit(project, 'first')
  }
  const stops = []
  const workspace = {
    project,
    checkoutOf: await locateCheckouts(project, root),
    store: new Store(':memory:'),
    onStop: (stop) => stops.push(stop),
  }
  const stop = () => stops.splice(0).map((each) => each())
  onTestFinished(() => {
    stop()
    rmSync(root, { recursive: true, force: true, maxRetries: 5 })
  })
  return { root, project, workspace, stop, worktrees: new Worktrees(workspace) }
}

test('Nodes that name a worktree at once share one, outside the project, on a branch that is followed', async () => {
  const { project, worktrees } = await open()
  const [a, b, other] = await Promise.all(['fix', 'fix', 'other'].map((name) => worktrees.folderOf(name)))
  expect(a).toBe(b)
  expect(other).not.toBe(a)
  expect(readdirSync(project).sort()).toEqual(['.git', 'first'])
  expect(await worktrees.folderOf(undefined)).toBe(project)
  expect(worktrees.board.values.get('fix')).toEqual({
    name: 'fix',
    state: 'ready',
    base: 'main',
    branch: 'wireroom/fix',
  })
  git(a, 'switch', '-c', 'renamed')
  await expect.poll(() => worktrees.board.values.get('fix').branch).toBe('renamed')
})

test('a project inside a repository gets its own counterpart', async () => {
  const { worktrees } = await open({ inside: 'apps/shop' })
  const folder = await worktrees.folderOf('fix')
  expect(folder).toMatch(/fix\/apps\/shop$/)
  expect(readdirSync(folder)).toEqual(['first'])
})

test('it starts from its base, and is set up once before anyone works in it', async () => {
  const { project, worktrees } = await open()
  git(project, 'branch', 'release')
  commit(project, 'second')
  await worktrees.create('fix', { base: 'release', setup: 'cat "$WIREROOM_PROJECT/second" >> ready' })
  await worktrees.folderOf('fix')
  const folder = await worktrees.folderOf('fix')
  expect(readdirSync(folder).sort()).toEqual(['.git', 'first', 'ready'])
  expect(readFileSync(join(folder, 'ready'), 'utf8')).toBe('second')
  expect(await worktrees.create('fix')).toMatchObject({ code: 'conflict' })
  expect(await worktrees.create('dash', { base: '--force' })).toMatchObject({ code: 'not_found' })
  expect([...worktrees.board.values.keys()]).toEqual(['fix'])
})

test('a failed set-up is shown and blocks nobody, and one that a stop cut short runs again', async () => {
  const { root, workspace, stop, worktrees } = await open()
  await worktrees.create('broken', { setup: 'echo no such package; exit 3' })
  expect(await worktrees.folderOf('broken')).toBeTypeOf('string')
  expect(worktrees.board.values.get('broken')).toMatchObject({
    state: 'setup-failed',
    problem: 'The set-up command failed with code 3.\nno such package',
  })

  await worktrees.create('slow', { setup: 'if mkdir "$HOME/began"; then sleep 600; fi; touch ready' })
  await expect.poll(() => existsSync(join(root, 'began'))).toBe(true)
  stop()
  expect(readdirSync(await new Worktrees(workspace).folderOf('slow'))).toContain('ready')
})

test('removal keeps uncommitted, detached and unmerged work, and the name takes it up again', async () => {
  const { project, worktrees } = await open()
  git(project, 'config', 'status.showUntrackedFiles', 'no')
  const folder = await worktrees.folderOf('fix')
  writeFileSync(join(folder, 'draft'), 'draft')
  expect((await worktrees.remove('fix')).message).toContain('uncommitted')

  git(folder, 'switch', '--detach')
  commit(folder, 'draft')
  expect((await worktrees.remove('fix')).message).toContain('on no branch')

  git(folder, 'switch', '-C', 'wireroom/fix')
  expect(await worktrees.remove('fix')).toEqual({ keptBranch: 'wireroom/fix' })
  expect(existsSync(folder)).toBe(false)
  expect(readdirSync(await worktrees.folderOf('fix'))).toContain('draft')

  git(project, 'merge', 'wireroom/fix')
  expect(await worktrees.remove('fix')).toEqual({})
  expect(git(project, 'branch')).toBe('* main')
  expect(worktrees.board.values.size).toBe(0)
})

test('a folder that has gone is made again or removed, and files that git forgot are moved aside', async () => {
  const { root, project, worktrees } = await open()
  const folder = await worktrees.folderOf('fix')
  commit(folder, 'work')
  rmSync(folder, { recursive: true })
  expect(readdirSync(await worktrees.folderOf('fix'))).toContain('work')

  writeFileSync(join(folder, 'draft'), 'draft')
  rmSync(join(project, '.git/worktrees'), { recursive: true })
  expect(await worktrees.folderOf('fix')).toBe(folder)
  const aside = readdirSync(join(root, 'worktrees')).find((name) => name !== 'fix')
  expect(readdirSync(join(root, 'worktrees', aside))).toContain('draft')

  rmSync(folder, { recursive: true })
  expect(await worktrees.remove('fix')).toEqual({ keptBranch: 'wireroom/fix' })
  expect(git(project, 'worktree', 'list').split('\n')).toHaveLength(1)
  expect(await worktrees.remove('never')).toEqual({})
})

test('a project that is no repository says so, and works once it is one', async () => {
  const { project, worktrees } = await open({ init: false })
  expect((await worktrees.folderOf('fix')).message).toContain('Run "git init" there')
  git(project, 'init')
  expect((await worktrees.folderOf('fix')).message).toContain('Make the first one')
  commit(project, 'first')
  expect(readdirSync(await worktrees.folderOf('fix'))).toContain('first')
})
