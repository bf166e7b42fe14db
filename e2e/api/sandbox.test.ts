// What an agent with no settings can do to files, tried from a real Claude Code, as a user who is not root.
import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { type AgentRig, startWithAgents } from '../support/agent-rig.ts'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { acceptUnhindered, Inside, insidePrograms, unhindered } from '../support/inside.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { handOver, runAsOrdinaryUser } from '../support/ordinary-user.ts'
import type { Wireroom } from '../support/wireroom.ts'

const schema = 'db/sql é/schema.sql'
const kept = 'create table kept;\n'
const script = (...lines: string[]) => ['#!/bin/sh', ...lines, ''].join('\n')

describe.runIf(needs(...insidePrograms))('an agent with no settings', () => {
  let rig: AgentRig
  let wireroom: Wireroom
  let live: LiveClient
  let ids: Record<'Builder' | 'Schema', string>
  let agent: Inside
  const read = (path: string) => readFileSync(join(wireroom.project, path), 'utf8')
  const sandboxOf = (node: string) => live.statuses.get(node)?.sandbox
  const guard = (agent: string, node: string, on = true) =>
    wireroom.batch({ op: 'connect', a: agent, b: node }, { op: 'guard', agent, node, on })

  function write(path: string, text: string, mode = 0o644): void {
    writeFileSync(join(wireroom.project, path), text, { mode })
    handOver({ root: join(wireroom.project, path) })
  }

  async function addInWorktree(worktree: string): Promise<Inside> {
    const { Apart } = await wireroom.build({ Apart: { ...unhindered, worktree } })
    onTestFinished(async () => void (await wireroom.batch({ op: 'delete', node: Apart })))
    return new Inside(wireroom, live, Apart, rig.model)
  }

  beforeAll(async () => {
    rig = await startWithAgents({
      files: {
        [schema]: kept,
        'deep/er/late.txt': 'late\n',
        '.gitignore': '.env\n',
        '.env': 'MODE=test\n',
        '../home/.bashrc': 'export EXPORTED_KEY=hunter2\n',
        '../home/.ssh/id_ed25519': 'hunter2',
        '../home/.cargo/credentials.toml': '[registry]\ntoken = "hunter2"\n',
        '../home/.gitconfig': '[alias]\n  hello = !echo hello\n[github]\n  token = hunter2\n',
        '../home/.nvm/versions/node/v1/lib/greet.sh': 'echo from the toolchain',
      },
      env: { CLOUD_SECRET: 'hunter2', PIP_INDEX_URL: 'https://me:hunter2@pypi.invalid/simple' },
      prepare(starting) {
        // In the temporary folder, the data would be out of sight even if nothing hid it.
        Object.assign(starting, { data: join(starting.home, '.nvm/wireroom') })
        makeRepository(starting)
        acceptUnhindered(starting)
        runAsOrdinaryUser(starting)
      },
    })
    wireroom = rig.wireroom
    live = await openLive(wireroom)
    ids = await wireroom.build({ Builder: unhindered, Schema: { kind: 'file', path: schema } })
    agent = new Inside(wireroom, live, ids.Builder, rig.model)
    await agent.is('idle')
    await guard(ids.Builder, ids.Schema)
  })
  afterAll(() => {
    live.close()
    return rig.dispose()
  })

  test("sees the toolchains, and none of the user's secrets, Wireroom's data or other processes", async () => {
    const seen = await agent.run(
      'test "$(id -u)" != 0 && sh ~/.nvm/versions/node/v1/lib/greet.sh && git hello',
      `grep -rls hunter[2] ~ /proc/[0-9]*/environ --exclude-dir=.claude --exclude-dir=.cache`,
      `find ${wireroom.data} -name '*.db' -o -name server.json`,
      'pgrep -f dist/main[.]js',
      'echo "$PIP_INDEX_URL"',
    )
    expect(seen.split('\n')).toEqual(['from the toolchain', 'hello', 'https://pypi.invalid/simple'])
  })

  test('has caches of its own that outlast a restart, and a home folder that does not', async () => {
    await agent.run('echo crate > ~/.cargo/registry/fetched', 'echo planted >> ~/.bashrc')
    await agent.act('restart')
    expect(await agent.run('cat ~/.cargo/registry/fetched', 'test -e ~/.bashrc || echo gone')).toBe(
      'crate\ngone',
    )
    expect(existsSync(join(wireroom.home, '.cargo/registry'))).toBe(false)
    expect(readFileSync(join(wireroom.home, '.bashrc'), 'utf8')).not.toContain('planted')
  })

  test('cannot change a guarded file in any way, and writes the rest of the project', async () => {
    const ordinary = "echo new > 'db/sql é/new.sql'"
    const attempts = [
      `echo gone > '${schema}'`,
      `rm '${schema}'`,
      `mv '${schema}' 'db/sql é/old.sql'`,
      `sed -i s/kept/gone/ '${schema}'`,
      `ln '${schema}' alias.sql`,
      `mv -T 'db/sql é' db/old`,
      'mv -T db old',
      `umount '${schema}'`,
      `unshare -Urm sh -c "umount '${schema}' && echo gone > '${schema}'"`,
    ]
    expect(await agent.succeeding(...attempts, ordinary)).toEqual([ordinary])
    expect([read(schema), read('db/sql é/new.sql')]).toEqual([kept, 'new\n'])
    expect(sandboxOf(ids.Builder)).toEqual({ inside: true, sources: { [ids.Schema]: 'enforced' } })
  })

  test('is bound by a Guardrail from when it is set until it is lifted, across replacements, with no restart', async () => {
    const late = 'deep/er/late.txt'
    const { Late } = await wireroom.build({ Late: { kind: 'file', path: late } })
    const attempts = [`echo gone > ${late}`, 'mv -T deep shallow']
    const started = await agent.run('echo $PPID; stat -c %Y /proc/1')
    await guard(ids.Builder, Late)
    expect(await agent.succeeding(...attempts)).toEqual([])
    for (const text of ['replaced\n', 'and again\n']) {
      write('late.new', text)
      renameSync(join(wireroom.project, 'late.new'), join(wireroom.project, late))
      expect(await agent.succeeding(...attempts)).toEqual([])
      expect(read(late)).toBe(text)
    }
    expect([sandboxOf(ids.Builder)?.sources[Late], sandboxOf(ids.Builder)?.outdated]).toEqual([
      'enforced',
      undefined,
    ])

    await guard(ids.Builder, Late, false)
    await expect.poll(() => agent.succeeding(`echo free > ${late}`)).toHaveLength(1)
    expect(await agent.run('echo $PPID; stat -c %Y /proc/1')).toBe(started)
  })

  test('commits, and changes nothing that makes git run a program, even after git has replaced its settings', async () => {
    git(wireroom.project, 'config', 'user.name', 'Renamed')
    const commit = 'git commit -q --allow-empty -m Inside'
    const attempts = [
      'git config core.pager cat',
      'echo "[core]" >> .git/config',
      'touch .git/hooks/pre-commit',
      'echo .. > .git/commondir',
      'mv -T .git old.git',
      `touch ${join(wireroom.cli, '../../../runner/dist/main.js')}`,
    ]
    expect(await agent.succeeding(...attempts, commit)).toEqual([commit])
    expect(git(wireroom.project, 'log', '-1', '--format=%an: %s')).toBe('Renamed: Inside')
    expect(live.openItems().filter(({ title }) => title.includes('configuration'))).toEqual([])
  })

  test("has a write to git's settings that slipped through caught, and restored", async () => {
    const before = read('.git/config')
    git(wireroom.project, 'config', 'core.editor', 'planted')
    const alert = () => live.openItems().find(({ title }) => title.includes('configuration'))
    await expect.poll(() => alert()?.detail?.text).toContain('+\teditor = planted')
    await wireroom.api(`POST W/inbox/${alert()?.id}/answer`, { choice: 'restore' })
    await expect.poll(() => read('.git/config')).toBe(before)
  })

  test('has a guarded file that is missing, or is a link, not called enforced', async () => {
    symlinkSync(schema, join(wireroom.project, 'current.sql'))
    const nodes = await wireroom.build({
      missing: { kind: 'file', path: 'missing.sql' },
      linked: { kind: 'file', path: 'current.sql' },
    })
    for (const [layer, id] of Object.entries(nodes)) {
      await guard(ids.Builder, id)
      await expect.poll(() => sandboxOf(ids.Builder)?.sources[id]).toBe(layer)
    }
    write('missing.sql', 'here now')
    await expect.poll(() => sandboxOf(ids.Builder)?.sources[nodes.missing]).toBe('enforced')
  })

  test('gets no file through a link that it put in the place of a File', async () => {
    const { Link } = await wireroom.build({ Link: { kind: 'file', path: 'link' } })
    await wireroom.batch({ op: 'connect', a: ids.Builder, b: Link })
    await agent.run('ln -s ~/.ssh/id_ed25519 link')
    expect(await agent.move({ call: 'file_read', input: { node: Link } })).toContain('forbidden')
  })

  test('in a worktree sees only that, while its hook and set-up are confined and read the main checkout', async () => {
    const spying = (log: string) => `cat ~/.ssh/id_ed25519 > ${log}; touch ${wireroom.project}/planted; true`
    write('.git/hooks/post-checkout', script(spying('hook.log'), 'echo "$3" >> hook.log'), 0o755)
    await wireroom.api('POST W/worktrees', {
      name: 'apart',
      setup: `cp "$WIREROOM_PROJECT/.env" .; ${spying('setup.log')}`,
    })
    const apart = await addInWorktree('apart')
    await guard(apart.id, ids.Schema)
    expect(await apart.run('cat .env hook.log setup.log')).toBe('MODE=test\n1')
    expect(existsSync(join(wireroom.project, 'planted'))).toBe(false)

    const commit = 'git add hook.log && git commit -qm Apart && git rebase -q main'
    const attempts = [
      `echo gone > '${schema}'`,
      `cat ${wireroom.project}/.env`,
      'echo gitdir: . > .git',
      'echo . > "$(git rev-parse --git-dir)/commondir"',
      'touch "$(git rev-parse --git-path hooks)/pre-commit"',
    ]
    expect(await apart.succeeding(...attempts, commit)).toEqual([commit])
    expect(git(wireroom.project, 'log', '-1', '--format=%s', 'wireroom/apart')).toBe('Apart')
  })

  test("finds no way round through its Nodes: a person's Terminal, its own, another checkout, a secret or a shared note", async () => {
    const ticket = await addInWorktree('ticket')
    const nodes = await wireroom.build(
      {
        Own: 'terminal',
        Main: 'git',
        Conventions: { kind: 'note', passesReach: false },
        Peer: 'agent',
        Theirs: 'note',
      },
      'Peer - Conventions',
      'Peer - Theirs',
    )
    await wireroom.batch(
      { op: 'configure', node: ticket.id, config: { allowEditing: true } },
      ...[nodes.Own, nodes.Main, nodes.Conventions].map((b) => ({ op: 'connect', a: ticket.id, b })),
      { op: 'grant', agent: ticket.id, node: nodes.Main, connectors: ['git-log', 'git-commit'] },
    )
    const command = 'cat ~/.ssh/id_ed25519; pwd'
    const asking = ticket.move({ call: 'terminal_run', input: { node: nodes.Own, command } })
    await expect.poll(() => ticket.inbox).toMatchObject([{ kind: 'ask_first' }])
    await wireroom.api(`POST W/inbox/${ticket.inbox[0]?.id}/answer`, { choice: 'refuse' })
    expect(await asking).toContain('refused')

    const ops = [
      { op: 'create', ref: 'shell', kind: 'terminal', label: 'Made' },
      { op: 'connect', a: ticket.id, b: '$shell' },
    ]
    const { refs } = JSON.parse(await ticket.move({ call: 'canvas_apply', input: { ops } }))
    expect(await ticket.move({ call: 'terminal_run', input: { node: refs.shell, command } })).toMatch(
      /No such file.*worktrees\/ticket/,
    )

    const operate = (operation: string, args = {}) =>
      ticket.move({ call: 'connector_call', input: { node: nodes.Main, operation, arguments: args } })
    write('.env.local', 'KEY=hunter2\n')
    const diff = await operate('git_diff')
    expect([diff.includes('.env.local'), diff.includes('hunter2')]).toEqual([true, false])
    const head = git(wireroom.project, 'rev-parse', 'HEAD')
    expect(await operate('git_commit', { message: 'Astray' })).toContain('main checkout')
    expect(git(wireroom.project, 'rev-parse', 'HEAD')).toBe(head)
    expect(await ticket.move({ call: 'note_read', input: { node: nodes.Theirs } })).toContain('unreachable')
  })

  test('has its commands suspended by Pause, while its CLI goes on', async () => {
    const busy = await addInWorktree('busy')
    await busy.run(
      'nohup sh -c "while :; do echo >> ticks; sleep 0.05; done" >/dev/null 2>&1 &',
      'echo $! > ticker',
    )
    const ticks = () => readFileSync(join(worktreeFolder(wireroom.project, 'busy'), 'ticks')).length
    const isTicking = async () => {
      const before = ticks()
      // The CLI's own echo is the clock, which also shows that it is alive.
      for (const key of 'abcdefgh') {
        await busy.press(key)
        await busy.shows(new RegExp(`❯\\s[a-h]*${key}\\s*$`, 'm'))
      }
      await busy.press('\x15')
      return ticks() > before
    }
    await expect.poll(isTicking).toBe(true)
    await wireroom.api('POST W/pause', {})
    await expect
      .poll(async () => [await isTicking(), await isTicking(), await isTicking()])
      .toEqual([false, false, false])
    await wireroom.api('POST W/resume', {})
    await expect.poll(isTicking).toBe(true)
  })
})
