// Tools that keep part of themselves in the home folder, from a confined Terminal of a user who is not root.
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { AgentClient } from '../support/agent-client.ts'
import { AgentDriver } from '../support/agent-driver.ts'
import { makeRepository } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { runAsOrdinaryUser } from '../support/ordinary-user.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

describe.runIf(needs('bwrap', 'gpg'))('a sandbox', () => {
  let wireroom: Wireroom
  let live: LiveClient
  let agent: AgentClient
  let ids: Record<'Agent' | 'Shell' | 'Own', string>
  const run = async (command: string, node = ids.Shell) =>
    (await agent.finish(agent.call('terminal_run', { node, command }))).output

  beforeAll(async () => {
    wireroom = await startWireroom({
      files: {
        '../home/.local/pipx/tool/bin/tool': '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/words"',
        '../home/.local/pipx/tool/lib/words': 'from its library\n',
        '../home/.local/share/keyrings/login': 'secret',
        '../home/my scripts/agent.sh': 'echo "the script ran"; cat',
        '../home/.gitconfig': '[commit]\ngpgsign = true\n',
      },
      prepare(starting) {
        const { home, env } = starting
        const tool = join(home, '.local/pipx/tool/bin/tool')
        chmodSync(tool, 0o755)
        mkdirSync(join(home, '.local/bin'))
        symlinkSync(tool, join(home, '.local/bin/tool'))
        env.PATH = `${home}/.local/bin:${env.PATH}`
        makeRepository(starting)
        runAsOrdinaryUser(starting)
      },
    })
    live = await openLive(wireroom)
    const nodes = { Agent: 'agent', Shell: { kind: 'terminal', sandbox: true }, Own: 'terminal' }
    ids = await wireroom.build(nodes, 'Agent - Shell', 'Agent - Own')
    agent = await wireroom.actAs(ids.Agent)
  })
  afterAll(async () => {
    await run('gpgconf --kill all', ids.Own)
    live.close()
    return wireroom.dispose()
  })

  test('runs a program that is linked into ~/.local/bin, from a login shell too, and sees nothing beside it', async () => {
    expect(await run('bash -lc tool; ls ~/.local/share')).toBe('from its library\npnpm\n')
  })

  test('signs with gpg once that is lent, and never gets the private key', async () => {
    await run("gpg --batch --passphrase '' --quick-generate-key 'Owner <owner@example.com>' ed25519", ids.Own)
    const commit =
      'git commit -q --allow-empty -m Work 2>/dev/null && git cat-file commit HEAD | grep -c gpgsig'
    expect(await run(commit)).toBe('0\n')
    await wireroom.api('POST W/sandbox/lend', { loan: { kind: 'git', name: 'signing' } })
    await wireroom.api(`POST W/nodes/${ids.Shell}/restart`, {})
    expect(await run(`${commit}; gpg --batch --export-secret-keys 2>/dev/null | wc -c`)).toBe('1\n0\n')
  })

  test('sees the script that its command names, unless a member with no machine access named it', async () => {
    const config = { provider: 'custom', command: `sh "${wireroom.home}/my scripts/agent.sh"` }
    const add = async (token?: string) => {
      const ops = [{ op: 'create', ref: 'new', kind: 'agent', label: 'Scripted', config }]
      return new AgentDriver(wireroom, live, (await wireroom.api('POST W/batch', { ops }, token)).refs.new)
    }
    await (await add()).shows('the script ran')
    await (await add(await wireroom.invite('editor', 'Editor'))).shows(/No such file/)
  })
})
