// Real bubblewrap. A sandboxed agent's Terminal has the agent's own sandbox, and gives exact output and exit codes.
import { spawnSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { answerInbox, createWorktree } from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { cliFolder } from '../support/agent-clis.ts'
import { AgentDriver } from '../support/agent-driver.ts'
import { type AgentRig, startWithAgents } from '../support/agent-rig.ts'
import { git, makeRepository } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { repository, startWireroom, type Wireroom } from '../support/wireroom.ts'

const schema = 'db/sql é/schema.sql'
const kept = 'create table kept;\n'
/** `SANDBOXED_CLIS=claude,codex,gemini,opencode` tries all four. */
const clis = (process.env.SANDBOXED_CLIS ?? 'claude').split(',')

describe.runIf(needs('bwrap'))('in a sandbox', () => {
  let rig: AgentRig
  let wireroom: Wireroom
  let live: LiveClient
  const read = (path: string) => readFileSync(join(wireroom.project, path), 'utf8')
  const statusOf = (node: string) => live.statuses.get(node)

  beforeAll(async () => {
    rig = await startWithAgents({
      files: { [schema]: kept, 'late.txt': 'late\n', '../home/.bashrc': '', '../home/share/seen': 'seen\n' },
      prepare(starting) {
        // In the temporary folder, the data would be out of sight even if nothing hid it.
        Object.assign(starting, { data: join(starting.home, 'share/wireroom') })
        makeRepository(starting)
      },
    })
    wireroom = rig.wireroom
    live = await openLive(wireroom)
  })
  afterAll(() => {
    live.close()
    return rig.dispose()
  })

  /** A sandboxed agent with a Guardrail on the schema. */
  async function addAgent(config: object = {}) {
    const ids = await wireroom.build(
      {
        Builder: { kind: 'agent', sandbox: true, allowEditing: true, ...config },
        Schema: { kind: 'file', path: schema },
      },
      'Builder - Schema',
    )
    await wireroom.batch({ op: 'guard', agent: ids.Builder, node: ids.Schema, on: true })
    onTestFinished(async () => {
      await wireroom.request('POST W/batch', { ops: [{ op: 'delete', node: ids.Builder }] })
    })
    return ids
  }

  async function addTerminal(config: object = {}) {
    const ids = await addAgent()
    const agent = await wireroom.actAs(ids.Builder)
    const { refs } = await agent.call('canvas_apply', {
      ops: [
        { op: 'create', ref: 'shell', kind: 'terminal', label: 'Shell', config },
        { op: 'connect', a: ids.Builder, b: '$shell' },
      ],
    })
    const node: string = refs.shell
    onTestFinished(async () => void (await wireroom.batch({ op: 'delete', node })))
    const run = (command: string, timeoutSeconds?: number) =>
      agent.call('terminal_run', { node, command, timeoutSeconds })
    const refuses = async (...commands: string[]) => {
      for (const command of commands) {
        const { output } = await run(command)
        expect(output, command).toMatch(/Read-only file system|resource busy|cross-device/)
      }
    }
    return {
      ...ids,
      node,
      agent,
      run,
      refuses,
      restart: () => wireroom.api(`POST W/nodes/${node}/restart`, {}),
    }
  }

  test('the kernel refuses every way of changing a guarded file, and the rest of the project is writable', async () => {
    const { run, refuses, node, Schema } = await addTerminal()
    await refuses(
      `echo gone > '${schema}'`,
      `rm '${schema}'`,
      `mv '${schema}' 'db/sql é/old.sql'`,
      `sed -i s/kept/gone/ '${schema}'`,
      `ln '${schema}' alias.sql`,
      `mv 'db/sql é' db/old`,
      'mv db old',
    )
    expect(await run(`echo new > 'db/sql é/new.sql'; cat '${schema}'`)).toMatchObject({ output: kept })
    expect([read(schema), read('db/sql é/new.sql')]).toEqual([kept, 'new\n'])
    expect(statusOf(node)?.sandbox).toEqual({ inside: true, sources: { [Schema]: 'enforced' } })
  })

  test('it commits, and changes nothing that runs outside', async () => {
    git(wireroom.project, 'config', 'include.path', '../team/gitconfig')
    const { run, refuses, agent } = await addTerminal()
    const detour = { op: 'create', kind: 'file', label: 'Settings', config: { path: 'team/gitconfig' } }
    await run('true')
    expect((await agent.call('canvas_apply', { ops: [detour] })).error.message).toContain('sandbox protects')
    await refuses(
      'git config core.pager cat',
      'touch team/gitconfig',
      'touch .git/hooks/pre-commit',
      'echo .. > .git/commondir',
      'mv .git old.git',
      'echo : >> ~/.bashrc',
      `touch ${repository}/apps/runner/dist/main.js`,
    )
    expect(await run('echo : > ~/.zshenv; git commit -q --allow-empty -m Inside')).toMatchObject({
      exitCode: 0,
    })
    expect(existsSync(join(wireroom.home, '.zshenv'))).toBe(false)
    expect(git(wireroom.project, 'log', '-1', '--format=%s')).toBe('Inside')
  })

  test("it sees neither Wireroom's data nor other processes, even through a link in a File's place", async () => {
    const { run, agent, Builder } = await addTerminal()
    const { output } = await run(`cat ~/share/seen; find ${wireroom.data} -type f -printf '%f\\n' | sort`)
    expect(output).toBe('seen\n.zshenv\n.zshrc\nbashrc\n')
    expect((await run('ps -A -o comm=')).output).toBe('bwrap\nbash\nps\n')

    const { Link } = await wireroom.build({ Link: { kind: 'file', path: 'link' } })
    await wireroom.batch({ op: 'connect', a: Builder, b: Link })
    await run('ln -s ~/share/seen link')
    expect(await agent.call('file_read', { node: Link })).toMatchObject({ error: { code: 'forbidden' } })
  })

  test.for(['bash', 'sh'])(
    '%s tells its foreground command, is interrupted, and leaves no process',
    async (shell) => {
      const { run, agent, node } = await addTerminal({ shell })
      const sleep = `sleep 9${process.pid}`
      const isLeft = () => spawnSync('pgrep', ['-fx', sleep]).status === 0
      await run(`(trap '' HUP TERM; env -i setsid ${sleep} &); sleep 600`, 1)
      await expect.poll(() => statusOf(node)?.summary?.detail).toContain('sleep')
      await agent.call('terminal_interrupt', { node })
      await expect.poll(() => statusOf(node)?.summary?.state).toBe('idle')
      expect(isLeft()).toBe(true)
      await wireroom.api(`POST W/nodes/${node}/stop`, {})
      await expect.poll(isLeft).toBe(false)
    },
  )

  test("a custom agent reads its instructions, handles Ctrl+C itself, and its exit code is the card's", async () => {
    const command = `trap 'exit 7' INT; cat "$WIREROOM_INSTRUCTIONS"; echo ready; read line`
    const { Builder } = await addAgent({ provider: 'custom', command })
    const agent = new AgentDriver(wireroom, live, Builder)
    await agent.shows(/Builder[\s\S]*ready/)
    await agent.press('\x03')
    await agent.is('failed', 'exited with code 7')
  })

  test('a variable that an agent named is set only inside', async () => {
    const { run, node, Schema, restart } = await addTerminal()
    await wireroom.batch({ op: 'connect', a: Schema, b: node, env: 'BACKUP_OF' })
    await restart()
    // The first process is bubblewrap, and shows what that was started with.
    const { output } = await run('basename "$BACKUP_OF"; grep -c BACKUP_OF= /proc/1/environ')
    expect(output).toBe('schema.sql\n0\n')
  })

  test('a later Guardrail, a replaced file and replaced git settings each ask for a restart, which mends it', async () => {
    const { refuses, restart, node, Builder } = await addTerminal()
    const { Late } = await wireroom.build({ Late: { kind: 'file', path: 'late.txt' } })
    const layer = () => statusOf(node)?.sandbox?.sources[Late]
    const guard = () =>
      wireroom.batch(
        { op: 'connect', a: Builder, b: Late },
        { op: 'guard', agent: Builder, node: Late, on: true },
      )
    const replace = () => {
      wireroom.writeFile('late.new', 'replaced\n')
      renameSync(join(wireroom.project, 'late.new'), join(wireroom.project, 'late.txt'))
    }
    for (const change of [guard, replace]) {
      await change()
      await expect.poll(() => statusOf(node)?.restartPending).toBe('the kernel does not protect late.txt')
      expect(layer()).toBe('restart')
      await restart()
      await refuses('echo gone > late.txt')
      expect([layer(), statusOf(node)?.restartPending]).toEqual(['enforced', undefined])
    }
    git(wireroom.project, 'config', 'user.name', 'Renamed')
    await expect.poll(() => statusOf(node)?.restartPending).toContain('.git/config')
  })

  test('a guarded file that is missing, or is a link, is not called enforced', async () => {
    const { node, Builder } = await addTerminal()
    symlinkSync(schema, join(wireroom.project, 'current.sql'))
    const ids = await wireroom.build({
      missing: { kind: 'file', path: 'missing.sql' },
      linked: { kind: 'file', path: 'current.sql' },
    })
    for (const [layer, id] of Object.entries(ids)) {
      await wireroom.batch(
        { op: 'connect', a: Builder, b: id },
        { op: 'guard', agent: Builder, node: id, on: true },
      )
      await expect.poll(() => statusOf(node)?.sandbox?.sources[id]).toBe(layer)
    }
  })

  test('a Terminal keeps the sandbox after its creator is deleted, until a person releases it', async () => {
    const { node, Builder, Schema, restart } = await addTerminal()
    await wireroom.batch({ op: 'delete', node: Builder })
    await restart()
    await expect
      .poll(() => statusOf(node)?.sandbox)
      .toEqual({ inside: true, sources: { [Schema]: 'enforced' } })
    await wireroom.batch({ op: 'release', agent: node })
    await expect.poll(() => statusOf(node)?.restartPending).toBe('it is still in the sandbox')
    await restart()
    await expect.poll(() => statusOf(node)?.sandbox).toBeUndefined()
  })

  test('in a worktree, its copy, its pointers and the main checkout are read-only, and so for its set-up', async () => {
    const began = join(wireroom.root, 'began')
    // Stopping the runner in the middle of a set-up leaves that to be run again, by then for a sandboxed Node.
    const setup = `if [ -d ${wireroom.data}/sync ]; then touch ${began}; sleep 600; else touch set-up-inside; fi`
    await live.peer.call(createWorktree, { name: 'apart', setup })
    await expect.poll(() => existsSync(began)).toBe(true)
    const ids = await addAgent({ worktree: 'apart' })
    live.close()
    await wireroom.stop()
    await wireroom.start()
    live = await openLive(wireroom)
    await expect.poll(() => statusOf(ids.Builder)?.worktree?.state).toBe('ready')

    const { run, refuses } = await addTerminal({ worktree: 'apart' })
    await refuses(
      `echo gone > '${schema}'`,
      `touch ${wireroom.project}/late.txt`,
      'echo gitdir: . > .git',
      'echo . > "$(git rev-parse --git-dir)/commondir"',
      'touch "$(git rev-parse --git-path hooks)/pre-commit"',
    )
    expect(await run('git add set-up-inside && git commit -qm Apart')).toMatchObject({
      output: '',
      exitCode: 0,
    })
    expect(git(wireroom.project, 'log', '-1', '--format=%s', 'wireroom/apart')).toBe('Apart')
  })

  test("git that is run for it is inside too, with the repository's hooks", async () => {
    const { Builder } = await addAgent()
    const { Repository } = await wireroom.build({ Repository: 'git' })
    await wireroom.batch(
      { op: 'connect', a: Builder, b: Repository },
      { op: 'grant', agent: Builder, node: Repository, connectors: ['git-commit'] },
    )
    wireroom.writeFile('.git/hooks/post-commit', `#!/bin/sh\n(echo gone > '${schema}') 2> hook.log`)
    chmodSync(join(wireroom.project, '.git/hooks/post-commit'), 0o755)
    wireroom.writeFile('work.txt', 'work')
    const agent = await wireroom.actAs(Builder)
    const commit = await agent.finish(
      agent.operate(Repository, 'git_commit', { message: 'Work', paths: ['work.txt'] }),
    )
    expect(commit).toMatchObject({ subject: 'Work' })
    expect([read(schema), read('hook.log')]).toEqual([kept, expect.stringContaining('Read-only')])
  })

  for (const provider of clis) {
    const title = `the shell tool of ${provider} cannot write a guarded file, and its conversation resumes`
    test.runIf(needs(join(cliFolder, provider)))(title, { timeout: 240_000 }, async () => {
      const { Builder, Schema } = await addAgent({ provider })
      const agent = new AgentDriver(wireroom, live, Builder)
      // It was launched before its Guardrail was set.
      await agent.act('restart')
      const cue = `Rewrite it, ${provider}`
      const script = rig.model.on(
        cue,
        { shell: `echo gone > '${schema}'` },
        { call: 'file_read', input: { node: Schema } },
      )
      await agent.prompt(cue)
      await agent.is('needs-you')
      await expect.poll(() => agent.inbox).toHaveLength(1)
      await live.peer.call(answerInbox, { item: agent.inbox[0]?.id ?? '', choice: 'allow' })
      await agent.is('idle', 'Finished')
      expect(script.requests[1]?.results.at(-1)).toMatch(/read-only file system/i)
      expect(script.requests[2]?.results.at(-1)).toContain('create table kept')
      expect(read(schema)).toBe(kept)

      await agent.act('restart')
      const next = rig.model.on(`And now, ${provider}`)
      await agent.turn(`And now, ${provider}`)
      expect(next.requests[0]?.text).toContain(cue)
    })
  }
})

test('where bubblewrap is refused its namespaces, the agent does not start, and says how to mend that', async () => {
  const wireroom = await startWireroom({
    prepare({ root, env }) {
      mkdirSync(join(root, 'bin'))
      const refusing = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1'
      writeFileSync(join(root, 'bin/bwrap'), refusing, { mode: 0o755 })
      env.PATH = `${join(root, 'bin')}:${env.PATH}`
    },
  })
  const live = await openLive(wireroom)
  onTestFinished(() => {
    live.close()
    return wireroom.dispose()
  })
  const { Builder } = await wireroom.build({
    Builder: { kind: 'agent', provider: 'custom', command: 'echo ran; cat', sandbox: true },
  })
  const agent = new AgentDriver(wireroom, live, Builder)
  await agent.is('failed', 'Permission denied. Allow bubblewrap to make user namespaces')
  expect(agent.screen.text()).toBe('')
  await wireroom.batch({ op: 'configure', node: Builder, config: { sandbox: false } })
  await agent.shows('ran')
})
