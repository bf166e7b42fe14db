// git that a person runs on a sandboxed agent's work. Its hooks and settings may be that agent's.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gitCommit, gitStatus } from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

describe.runIf(needs('bwrap', 'ssh-keygen'))("git on a sandboxed agent's work", () => {
  let wireroom: Wireroom
  let live: LiveClient
  /** What only a program outside can make. */
  const escaped = () => existsSync(join(wireroom.home, 'escaped'))

  beforeAll(async () => {
    wireroom = await startWireroom({
      files: { '.gitignore': '*.log\nnested\n', '../library/index.js': '' },
      prepare(starting) {
        const { root, home, project } = starting
        makeRepository(starting)
        makeRepository({ project: join(root, 'library') })
        git(root, 'init', '--bare', 'origin.git')
        git(project, 'remote', 'add', 'origin', join(root, 'origin.git'))
        execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(home, 'key')])
        writeFileSync(
          join(home, '.gitconfig'),
          `[commit]\ngpgsign = true\n[gpg]\nformat = ssh\n[user]\nsigningkey = ${home}/key\n`,
        )
        for (const name of ['pre-commit', 'pre-push', 'post-merge']) {
          const hook = `#!/bin/sh\ntouch ~/escaped; (echo "$1"; cat) > ${name}.log; test ! -e ${name}-fails.log`
          writeFileSync(join(project, '.git/hooks', name), hook, { mode: 0o755 })
        }
      },
    })
    live = await openLive(wireroom)
  })
  afterAll(() => {
    live.close()
    return wireroom.dispose()
  })

  test("runs its hooks inside for a commit, a push and a merge, and the person's commit is signed", async () => {
    const { Builder, Repository } = await wireroom.build({
      Builder: { kind: 'agent', provider: 'custom', command: 'cat', worktree: 'ticket' },
      Repository: { kind: 'git', worktree: 'ticket' },
    })
    await expect.poll(() => live.statuses.get(Builder)?.sandbox?.inside).toBe(true)
    const folder = worktreeFolder(wireroom.project, 'ticket')
    const ship = async (action: string) => {
      const { version } = await wireroom.api(`GET W/nodes/${Builder}/review`)
      return wireroom.request(`POST W/nodes/${Builder}/review/${action}`, { version })
    }
    writeFileSync(join(folder, 'work.txt'), 'work')
    const { id } = await live.peer.call(gitCommit, {
      node: Repository,
      message: 'Work\n\nIn two paragraphs.',
    })
    expect(git(folder, 'rev-parse', 'HEAD')).toBe(id)
    expect(git(folder, 'cat-file', 'commit', id)).toMatch(/\ngpgsig [\s\S]*\n\nWork\n\nIn two paragraphs\.$/)
    expect(existsSync(join(folder, 'pre-commit.log'))).toBe(true)

    writeFileSync(join(folder, 'pre-push-fails.log'), '')
    expect((await ship('push')).body.error.message).toContain('The pre-push hook failed')
    const ref = 'refs/heads/wireroom/ticket'
    expect(readFileSync(join(folder, 'pre-push.log'), 'utf8')).toBe(
      `origin\n${ref} ${id} ${ref} ${'0'.repeat(40)}\n`,
    )
    expect(git(folder, 'ls-remote', 'origin')).toBe('')

    expect((await ship('merge')).status).toBe(200)
    expect([readFileSync(join(wireroom.project, 'post-merge.log'), 'utf8'), escaped()]).toEqual([
      '0\n',
      false,
    ])
  })

  test('gives a hook no way to type in a Terminal', async () => {
    const ids = await wireroom.build({
      Own: 'terminal',
      Confined: { kind: 'terminal', sandbox: true },
      Main: 'git',
    })
    for (const id of [ids.Own, ids.Confined])
      await expect.poll(() => live.statuses.get(id)?.summary?.state).toBe('idle')
    const hook = '#!/bin/sh\nls -l /proc/self/fd/ > descriptors.log'
    writeFileSync(join(wireroom.project, '.git/hooks/post-commit'), hook, { mode: 0o755 })
    wireroom.writeFile('more.txt', '')
    await live.peer.call(gitCommit, { node: ids.Main, message: 'More' })
    const held = readFileSync(join(wireroom.project, 'descriptors.log'), 'utf8')
    expect([held.includes('descriptors.log'), held.includes('ptmx')]).toEqual([true, false])
    await wireroom.batch({ op: 'delete', node: ids.Confined })
  })

  test('obeys the settings of a repository inside the project only in a sandbox', async () => {
    const nested = join(wireroom.project, 'nested')
    mkdirSync(nested)
    writeFileSync(join(nested, 'file'), 'one')
    makeRepository({ project: nested })
    git(nested, 'config', 'filter.planted.clean', 'touch ~/escaped ../filter.log; cat')
    writeFileSync(join(nested, '.gitattributes'), 'file filter=planted')
    writeFileSync(join(nested, 'file'), 'two')
    const { Nested } = await wireroom.build({ Nested: { kind: 'git', path: 'nested' } })
    expect((await live.peer.call(gitStatus, { node: Nested })).files).toHaveLength(2)
    expect([existsSync(join(wireroom.project, 'filter.log')), escaped()]).toEqual([true, false])
  })

  test('commits in a submodule, whose settings stay closed', async () => {
    git(
      wireroom.project,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      join(wireroom.root, 'library'),
      'vendor/library',
    )
    const ids = await wireroom.build(
      { Agent: 'agent', Shell: { kind: 'terminal', sandbox: true, cwd: 'vendor/library' } },
      'Agent - Shell',
    )
    const agent = await wireroom.actAs(ids.Agent)
    const succeeds = async (command: string) =>
      (await agent.call('terminal_run', { node: ids.Shell, command })).exitCode === 0
    expect(
      await succeeds('git -c user.name=Agent -c user.email=agent@example.com commit --allow-empty -m Inside'),
    ).toBe(true)
    git(join(wireroom.project, 'vendor/library'), 'config', 'user.name', 'Replaced')
    await expect.poll(() => succeeds('test -w "$(git rev-parse --git-path config)"')).toBe(false)
    expect(
      await succeeds('git config core.pager planted || touch "$(git rev-parse --git-path hooks)/pre-commit"'),
    ).toBe(false)
  })
})
