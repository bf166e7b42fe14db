// What a sandbox leaves in its checkout must not run outside, or open anything to the next sandbox.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gitStatus } from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { Wireroom } from '../support/wireroom.ts'

describe.runIf(needs('bwrap'))(
  'in a folder of a larger repository, with its virtual environment active',
  () => {
    const wireroom = new Wireroom()
    const top = wireroom.project
    const project = join(top, 'app')
    let live: LiveClient

    async function addShell(worktree?: string) {
      const ids = await wireroom.build(
        { Agent: 'agent', Shell: { kind: 'terminal', sandbox: true, worktree } },
        'Agent - Shell',
      )
      const agent = await wireroom.actAs(ids.Agent)
      return (command: string) => agent.finish(agent.call('terminal_run', { node: ids.Shell, command }))
    }

    beforeAll(async () => {
      for (const path of ['app/index.js', 'app/.venv/bin/python', '../home/.ssh/id'])
        wireroom.writeFile(path, 'private')
      makeRepository(wireroom)
      Object.assign(wireroom, { project })
      Object.assign(wireroom.env, {
        VIRTUAL_ENV: `${project}/.venv`,
        PATH: `${project}/.venv/bin:${wireroom.env.PATH}`,
      })
      execFileSync('mkfifo', [join(project, '.env')])
      await wireroom.start()
      live = await openLive(wireroom)
    })
    afterAll(() => {
      live.close()
      return wireroom.dispose()
    })

    test('the rest of the repository is offered, although the .env is a pipe', async () => {
      await (await addShell())('true')
      await expect
        .poll(() => live.openItems())
        .toMatchObject([{ kind: 'project_needs', detail: { text: expect.stringContaining(`${top}: `) } }])
    })

    test("the runner runs no git of a sandbox's making", async () => {
      const run = await addShell()
      const planted = `printf '#!/bin/sh\\ntouch ~/escaped; exec /usr/bin/git "$@"' > .venv/bin/git; chmod +x .venv/bin/git`
      expect((await run(planted)).exitCode).toBe(0)
      const { Repository } = await wireroom.build({ Repository: 'git' })
      expect(await live.peer.call(gitStatus, { node: Repository })).toMatchObject({ branch: 'main' })
      expect(existsSync(join(wireroom.home, 'escaped'))).toBe(false)
    })

    test("a link in a toolchain's place shows the next sandbox nothing", async () => {
      expect((await (await addShell())('rm -r .venv && ln -s ~/.ssh .venv')).exitCode).toBe(0)
      expect((await (await addShell())('cat ~/.ssh/id .venv/id')).output).not.toContain('private')
    })

    test("a worktree's project folder cannot be made a repository of its own", async () => {
      const run = await addShell('apart')
      expect([(await run('touch new')).exitCode, (await run('git init -q')).exitCode === 0]).toEqual([
        0,
        false,
      ])
    })

    test("git's settings are sealed again for a set-up command that outlasts their replacement", async () => {
      const setup = `touch began; until [ -e go ]; do sleep 0.05; done; c=$(git rev-parse --git-path config); while [ -w "$c" ]; do sleep 0.05; done; echo sealed > done`
      await wireroom.api('POST W/worktrees', { name: 'slow', setup })
      const inside = (name: string) => join(worktreeFolder(top, 'slow'), 'app', name)
      await expect.poll(() => existsSync(inside('began'))).toBe(true)
      git(top, 'config', 'user.name', 'Replaced')
      writeFileSync(inside('go'), '')
      await expect
        .poll(() => existsSync(inside('done')) && readFileSync(inside('done'), 'utf8'))
        .toBe('sealed\n')
    })
  },
)
