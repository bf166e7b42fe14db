// Random histories and working trees, in which the review, the Git Node and the connectors must say what git says.
// GIT_STATES_SEED and GIT_STATES_ROUNDS choose another walk, or a longer one.
import { appendFileSync, cpSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type GitStatus, watchRepository } from '@wireroom/protocol'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { openLive } from '../support/live-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const seed = Number(process.env.GIT_STATES_SEED ?? 1)
/** A round makes each move once, in a random order. */
const rounds = Number(process.env.GIT_STATES_ROUNDS ?? 1)
const names = ['plan.md', 'src/a b.ts', 'q"uote.txt', 'été/ü.txt', '-dash', 'tab\there', 'star*', 'build.log']
const letters = { A: 'added', M: 'modified', T: 'modified', D: 'deleted', R: 'renamed', '?': 'untracked' }

/** Nothing if git refuses, as it does many a random step. */
function attempt(folder: string, ...args: string[]): string | undefined {
  try {
    return git(folder, '--literal-pathspecs', ...args)
  } catch {
    return undefined
  }
}
const fields = (output = '') => output.split('\0').filter(Boolean)
const lines = (output = '') => output.split('\n').filter(Boolean)
const byPath = (a, b) => (a.path === b.path ? 0 : a.path < b.path ? -1 : 1)

function edit(folder: string, name: string, text: string): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true })
  appendFileSync(join(folder, name), `${text}\n`)
}

function commitIn(folder: string, name: string, text: string): void {
  edit(folder, name, text)
  attempt(folder, 'add', '--all')
  attempt(folder, 'commit', `--message=${text}`)
}

/** From git's first format, which Wireroom does not read. */
function filesByGit(folder: string): GitStatus['files'] {
  const entries = fields(git(folder, 'status', '--porcelain=v1', '-z', '--untracked-files=all')).values()
  const files = []
  for (const entry of entries) {
    const [x = '', y = ''] = entry
    const path = entry.slice(3)
    if (/U|AA|DD/.test(x + y)) files.push({ path, unstaged: 'conflicted' })
    else if (x === '?') files.push({ path, unstaged: 'untracked' })
    else
      files.push({
        path,
        from: x === 'R' ? entries.next().value : undefined,
        staged: letters[x],
        unstaged: letters[y],
      })
  }
  return files
}

test(`the review, the Git Node and the connectors agree with git (seed ${seed})`, {
  timeout: rounds * 150_000,
}, async () => {
  const wireroom = await startWireroom({
    files: { 'plan.md': 'first\n', '.gitignore': '*.log\n' },
    prepare: makeRepository,
  })
  const live = await openLive(wireroom)
  onTestFinished(() => {
    live.close()
    return wireroom.dispose()
  })
  const { root, project } = wireroom
  const teammate = join(root, 'teammate')
  git(root, 'clone', '--bare', project, 'origin.git')
  git(project, 'remote', 'add', 'origin', join(root, 'origin.git'))
  git(project, 'fetch')
  git(root, 'clone', '-c', 'user.name=Teammate', '-c', 'user.email=mate@example.com', 'origin.git', teammate)

  const { Builder, Repo } = await wireroom.build(
    { Builder: { kind: 'agent', worktree: 'walk' }, Repo: { kind: 'git', worktree: 'walk' } },
    'Builder - Repo',
  )
  await wireroom.batch({ op: 'grant', agent: Builder, node: Repo, connectors: ['git-full-access'] })
  const agent = await wireroom.actAs(Builder)
  const call = (operation: string, args = {}) => agent.operate(Repo, operation, args)
  await call('git_status')
  const folder = worktreeFolder(project, 'walk')
  const here = (...args: string[]) => attempt(folder, ...args)
  const isMerging = () => here('rev-parse', '--verify', 'MERGE_HEAD') !== undefined
  const isRebasing = () => existsSync(git(folder, 'rev-parse', '--git-path', 'rebase-merge'))

  function teammatePushes(text: string): void {
    commitIn(teammate, `team/${text}`, text)
    git(teammate, 'push', 'origin', 'HEAD:main', `HEAD:refs/heads/${text}`)
    git(folder, 'fetch')
  }
  const moves: Record<string, (name: string, text: string) => unknown> = {
    edit: (name, text) => edit(folder, name, text),
    commit: (name, text) => commitIn(folder, name, text),
    remove: (name) => rmSync(join(folder, name), { force: true }),
    stage: () => here('add', '--all'),
    rename: (name, text) => here('mv', '--', name, `${name} ${text}`),
    untrack: (name) => here('rm', '--cached', '--', name),
    tag: (_, text) => here('tag', `v-${text}`),
    push: () => here('push', '--force', '--set-upstream', 'origin', 'HEAD'),
    deleteUpstream: () => here('push', 'origin', '--delete', here('branch', '--show-current') ?? ''),
    rebaseOnRemote(_, text) {
      teammatePushes(text)
      here('rebase', '--autostash', 'origin/main')
    },
    mergeBase(name, text) {
      commitIn(project, name, text)
      here('merge', '--no-commit', '--no-ff', 'main')
    },
    abort: () => here('merge', '--abort') ?? here('rebase', '--abort'),
    async switchToRemote(_, text) {
      teammatePushes(text)
      const { error } = await call('git_switch', { branch: text })
      expect(here('branch', '--show-current') === text).toBe(!error)
      if (error) expect(here('switch', text), error.message).toBeUndefined()
      else expect(here('rev-parse', '--abbrev-ref', '@{upstream}')).toBe(`origin/${text}`)
    },
    async commitPath(name, text) {
      const others = () => filesByGit(folder).filter(({ path, from }) => path !== name && from !== name)
      const [head, before] = [here('rev-parse', 'HEAD'), filesByGit(folder)]
      const untouched = others().map(({ path }) => path)
      edit(folder, name, text)
      const { id, error } = await call('git_commit', { message: text, paths: [name] })
      expect(here('rev-parse', 'HEAD')).toBe(error ? head : id)
      const staged = (files) => files.filter((file) => file.staged).map(({ path }) => path)
      if (error) return expect(staged(filesByGit(folder))).toEqual(staged(before))
      expect(fields(here('show', '--format=', '--name-only', '--no-renames', '-z'))).toEqual([name])
      expect(filesByGit(folder).map(({ path }) => path)).toEqual(expect.arrayContaining(untouched))
    },
  }

  let card: object | undefined
  void live.peer.watch(watchRepository, { node: Repo }, (state) => {
    card = state
  })

  async function compareStatus(): Promise<void> {
    const status = await call('git_status')
    expect(status.files.toSorted(byPath)).toEqual(filesByGit(folder).sort(byPath))
    expect([status.branch ?? '', status.head]).toEqual([
      here('branch', '--show-current'),
      here('rev-parse', 'HEAD'),
    ])
    expect(status.unfinished).toBe(isRebasing() ? 'rebase' : isMerging() ? 'merge' : undefined)
    const name =
      status.branch && here('for-each-ref', '--format=%(upstream:short)', `refs/heads/${status.branch}`)
    const [ahead, behind] =
      here('rev-list', '--left-right', '--count', 'HEAD...@{upstream}')?.split('\t').map(Number) ?? []
    const unpushed = lines(here('rev-list', 'HEAD', '--not', '--remotes')).length
    const standing = ahead === undefined ? { ahead: unpushed, behind: 0, gone: true } : { ahead, behind }
    expect(status.upstream).toEqual(name ? { name, ...standing } : undefined)

    const { branches } = await call('git_branch')
    const listed = lines(here('branch', '--format=%(refname:short)')).filter((name) => !name.startsWith('('))
    expect(branches.sort()).toEqual(listed)
    await expect.poll(() => card).toMatchObject(status)
  }

  async function compareHistory(): Promise<void> {
    for (const ref of ['HEAD', 'main..', 'origin/main...HEAD']) {
      const { commits } = await call('git_log', { ref, limit: 1000 })
      expect(commits.map(({ id }) => id)).toEqual(lines(here('rev-list', ref)))
      if (ref !== 'HEAD') continue
      const refs = lines(here('for-each-ref', '--points-at=HEAD', '--format=%(refname:lstrip=2)'))
      expect(commits[0].refs.sort()).toEqual(refs.filter((name) => !name.endsWith('/HEAD')).sort())
    }
    const { diff } = await call('git_diff', { staged: true })
    expect(diff.trimEnd()).toBe(here('-c', 'core.quotePath=false', 'diff', '--cached'))
  }

  /** git's answer is that of really merging the two bases, and of really adding everything, in a clone. */
  async function compareReview(): Promise<void> {
    const review = await wireroom.api(`GET W/nodes/${Builder}/review`)
    const own = lines(here('rev-list', 'HEAD', '--not', 'main', 'origin/main'))
    expect(review.commits).toBe(own.length)
    const brought = lines(here('rev-list', 'HEAD', '--not', 'main')).length - own.length
    expect(review.upstream?.commits ?? 0).toBe(brought)

    const clone = join(root, 'clone')
    rmSync(clone, { recursive: true, force: true })
    git(root, 'clone', '--shared', '-c', 'user.name=A', '-c', 'user.email=a@example.com', project, clone)
    const [ours = '', theirs = ''] = ['main', 'origin/main'].map((base) =>
      git(folder, 'merge-base', base, 'HEAD'),
    )
    git(clone, 'checkout', '--detach', ours)
    git(clone, 'merge', theirs)
    cpSync(git(folder, 'rev-parse', '--git-path', 'index'), join(clone, '.git/index'), {
      preserveTimestamps: true,
    })
    git(clone, `--work-tree=${folder}`, 'add', '--all')
    const changed = fields(git(clone, 'diff', '--cached', '--name-status', '-z')).values()
    const files = []
    for (const [letter = ''] of changed) {
      const from = letter === 'R' ? changed.next().value : undefined
      files.push({ from, path: changed.next().value, change: letters[letter] })
    }
    expect(review.files.map(({ from, path, change }) => ({ from, path, change })).sort(byPath)).toEqual(
      files.sort(byPath),
    )
  }

  const kinds = Object.keys(moves)
  const round = fc.shuffledSubarray(kinds, { minLength: kinds.length })
  const walk = fc.sample(round, { seed, numRuns: rounds, unbiased: true }).flat()
  const files = fc.sample(fc.constantFrom(...names), { seed, numRuns: walk.length, unbiased: true })
  const walked: string[] = []
  for (const [index, move] of walk.entries()) {
    const name = files[index] ?? ''
    walked.push(`${move} ${name}`)
    try {
      await moves[move]?.(name, `step${index}`)
      await Promise.all([compareStatus(), compareHistory(), compareReview()])
    } catch (error) {
      ;(error as Error).message += `\nAfter: ${walked.join(', ')}`
      throw error
    }
  }
})
