// Whatever else runs for a sandboxed agent is inside too: its Terminals, and git with its hooks.
import { spawnSync } from 'node:child_process'
import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { AgentDriver } from '../support/agent-driver.ts'
import { git, makeRepository } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

const kept = 'create table kept;\n'

describe.runIf(needs('bwrap'))('for a sandboxed agent', () => {
  let wireroom: Wireroom
  let live: LiveClient
  const read = (path: string) => readFileSync(join(wireroom.project, path), 'utf8')
  const statusOf = (node: string) => live.statuses.get(node)

  beforeAll(async () => {
    wireroom = await startWireroom({ files: { 'schema.sql': kept }, prepare: makeRepository })
    live = await openLive(wireroom)
  })
  afterAll(() => {
    live.close()
    return wireroom.dispose()
  })

  /** An external agent with a Guardrail on the schema. */
  async function addAgent(config: object = {}) {
    const ids = await wireroom.build(
      {
        Builder: { kind: 'agent', sandbox: true, allowEditing: true, ...config },
        Schema: { kind: 'file', path: 'schema.sql' },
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
    return { ...ids, node, agent, run, restart: () => wireroom.api(`POST W/nodes/${node}/restart`, {}) }
  }

  test("a person's confined Terminal keeps the Guardrails of an agent that is wired to it, from that moment", async () => {
    const { Builder } = await addAgent()
    const { Shell } = await wireroom.build({ Shell: { kind: 'terminal', sandbox: true } })
    await expect.poll(() => statusOf(Shell)?.summary?.state).toBe('idle')
    const agent = await wireroom.actAs(Builder)
    await wireroom.batch({ op: 'connect', a: Builder, b: Shell })
    const { output } = await agent.call('terminal_run', { node: Shell, command: 'echo gone > schema.sql' })
    expect([output, read('schema.sql')]).toEqual([expect.stringContaining('Read-only file system'), kept])
  })

  test('a shell that is already in a folder is bound by each later Guardrail there, and freed from it', async () => {
    for (const name of ['a', 'b']) wireroom.writeFile(`src/deep/${name}`, name)
    const { run, Builder } = await addTerminal()
    const files = await wireroom.build({
      a: { kind: 'file', path: 'src/deep/a' },
      b: { kind: 'file', path: 'src/deep/b' },
    })
    const guard = (node: string, on: boolean) =>
      wireroom.batch({ op: 'connect', a: Builder, b: node }, { op: 'guard', agent: Builder, node, on })
    await run('cd src/deep')
    for (const [name, node] of Object.entries(files)) {
      await guard(node, true)
      expect((await run(`echo gone > ${name}`)).output).toContain('Read-only file system')
    }
    expect((await run('mv -T ../deep ../old || mv -T ../../src ../../old')).exitCode).toBe(1)
    await guard(files.a, false)
    await expect.poll(async () => (await run('sed -i s/a/free/ a')).exitCode).toBe(0)
    expect([read('src/deep/a'), read('src/deep/b')]).toEqual(['free', 'b'])
  })

  test("a file that git's settings include is closed to its shell and to Wireroom's tools", async () => {
    git(wireroom.project, 'config', 'include.path', '../team/gitconfig')
    const { run, agent } = await addTerminal()
    expect((await run('touch team/gitconfig')).output).toContain('Read-only file system')
    const detour = { op: 'create', kind: 'file', label: 'Settings', config: { path: 'team/gitconfig' } }
    expect((await agent.call('canvas_apply', { ops: [detour] })).error.message).toContain('sandbox protects')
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
    const command = `trap 'exit 7' INT; head -n 3 "$WIREROOM_INSTRUCTIONS"; echo ready; read line`
    const { Builder } = await addAgent({ provider: 'custom', command })
    const agent = new AgentDriver(wireroom, live, Builder)
    await agent.shows(/Builder[\s\S]*ready/)
    await agent.press('\x03')
    await agent.is('failed', 'exited with code 7')
  })

  test("Pause suspends a custom agent's background command, and not the agent", async () => {
    const command = 'sleep 600 & while read line; do ps -o stat= -p $!; done'
    const { Builder } = await addAgent({ provider: 'custom', command: `trap '' INT; echo ready; ${command}` })
    const agent = new AgentDriver(wireroom, live, Builder)
    await agent.shows('ready')
    const state = async () => {
      await agent.press('\r')
      return agent.screen.text().match(/^[ST]/gm)?.at(-1)
    }
    await wireroom.api('POST W/pause', {})
    await expect.poll(state).toBe('T')
    await wireroom.api('POST W/resume', {})
    await expect.poll(state).toBe('S')
  })

  test('Pause suspends the command that it runs in a Terminal, which then ends as usual', async () => {
    const { run, node } = await addTerminal()
    const sleep = `sleep 8${process.pid}`
    const state = () =>
      spawnSync('sh', ['-c', `ps -o stat= -p "$(pgrep -fx '${sleep}')"`]).stdout.toString()[0]
    await run(sleep, 1)
    await expect.poll(state).toBe('S')
    await wireroom.api('POST W/pause', {})
    await expect.poll(state).toBe('T')
    await wireroom.api('POST W/resume', {})
    await expect.poll(state).toBe('S')
    expect(statusOf(node)?.summary).toMatchObject({ state: 'running', detail: sleep })
  })

  test('a variable that an agent named is set only inside', async () => {
    const { run, node, Schema, restart } = await addTerminal()
    await wireroom.batch({ op: 'connect', a: Schema, b: node, env: 'BACKUP_OF' })
    await restart()
    // The first process is bubblewrap, and shows what that was started with.
    const { output } = await run('basename "$BACKUP_OF"; grep -c BACKUP_OF= /proc/1/environ')
    expect(output).toBe('schema.sql\n0\n')
  })

  test("a Terminal keeps its creator's sandbox after that is deleted, until a person releases it and turns it off", async () => {
    const { node, Builder, Schema, restart } = await addTerminal()
    await wireroom.batch(
      { op: 'delete', node: Builder },
      { op: 'configure', node, config: { sandbox: false } },
    )
    await restart()
    await expect
      .poll(() => statusOf(node)?.sandbox)
      .toEqual({ inside: true, sources: { [Schema]: 'enforced' } })
    await wireroom.batch({ op: 'release', agent: node })
    await expect.poll(() => statusOf(node)?.restartPending).toBe('it is still in the sandbox')
    await restart()
    await expect.poll(() => statusOf(node)?.sandbox).toBeUndefined()
  })

  test("git that is run for it is inside too, with the repository's hooks", async () => {
    const { Builder } = await addAgent()
    const { Repository } = await wireroom.build({ Repository: 'git' })
    await wireroom.batch(
      { op: 'connect', a: Builder, b: Repository },
      { op: 'grant', agent: Builder, node: Repository, connectors: ['git-commit'] },
    )
    wireroom.writeFile('.git/hooks/post-commit', '#!/bin/sh\n(echo gone > schema.sql) 2> hook.log')
    chmodSync(join(wireroom.project, '.git/hooks/post-commit'), 0o755)
    wireroom.writeFile('work.txt', 'work')
    const agent = await wireroom.actAs(Builder)
    const commit = await agent.finish(
      agent.operate(Repository, 'git_commit', { message: 'Work', paths: ['work.txt'] }),
    )
    expect(commit).toMatchObject({ subject: 'Work' })
    expect([read('schema.sql'), read('hook.log')]).toEqual([kept, expect.stringContaining('Read-only')])
  })
})
