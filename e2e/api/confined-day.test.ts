// A day's work in each real CLI, with no setting changed, as a user who is not root.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, test } from 'vitest'
import { cliFolder } from '../support/agent-clis.ts'
import { AgentDriver } from '../support/agent-driver.ts'
import { type Hosts, startHosts } from '../support/agent-hosts.ts'
import { type AgentRig, startWithAgents } from '../support/agent-rig.ts'
import { git, makeRepository } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { runAsOrdinaryUser } from '../support/ordinary-user.ts'
import type { Move } from '../support/scripted-model.ts'

const providers = ['claude', 'codex', 'gemini', 'opencode']

const files = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'node --test', start: 'node server.js' } }),
  'price.test.js':
    "require('node:test')('a price', () => require('node:assert').equal(require('cents')(2), 200))",
  'server.js':
    "require('node:http').createServer((_, response) => response.end('Page of ' + process.argv[2])).listen(3000)",
}

/** A package registry with one package, `cents`. */
async function startRegistry(folder: string) {
  mkdirSync(join(folder, 'package'))
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify({ name: 'cents', version: '1.0.0' }))
  writeFileSync(join(folder, 'package/index.js'), 'module.exports = (amount) => amount * 100')
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: folder })
  const server = createServer(({ url, headers }, response) => {
    const version = { name: 'cents', version: '1.0.0', dist: { tarball: `http://${headers.host}/cents.tgz` } }
    const listing = { name: 'cents', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }
    if (url === '/cents.tgz') response.end(tarball)
    else response.writeHead(url === '/cents' ? 200 : 404).end(JSON.stringify(listing))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}

/** Codex's commands stay in its own sandbox, as they do unless its model asks for more. */
const shell = (provider: string, cmd: string, yield_time_ms = 30_000): Move =>
  provider === 'codex' ? { tool: 'exec_command', input: { cmd, yield_time_ms } } : { shell: cmd }

/** As each CLI's model is told to leave a command running. */
function inBackground(provider: string, command: string): Move {
  if (provider === 'codex') return shell(provider, command, 250)
  if (provider === 'gemini') return { tool: 'run_shell_command', input: { command, is_background: true } }
  return { shell: `nohup ${command} > /dev/null 2>&1 &` }
}

describe.runIf(needs('bwrap', 'curl', ...providers.map((name) => join(cliFolder, name))))(
  'a confined day',
  { timeout: 240_000 },
  () => {
    let hosts: Hosts
    let registry: Awaited<ReturnType<typeof startRegistry>>
    let rig: AgentRig
    let live: LiveClient
    const inProject = (...args: string[]) => git(rig.wireroom.project, '-c', 'safe.directory=*', ...args)

    beforeAll(async () => {
      hosts = await startHosts()
      rig = await startWithAgents({
        files,
        env: hosts.env,
        async prepare(wireroom) {
          registry = await startRegistry(wireroom.root)
          writeFileSync(join(wireroom.home, '.npmrc'), `registry=${registry.url}\n`)
          delete wireroom.env.npm_config_offline
          makeRepository(wireroom)
          git(wireroom.project, 'switch', '--create', 'upstream')
          git(wireroom.project, 'commit', '--allow-empty', '--message=Move on meanwhile')
          git(wireroom.project, 'switch', 'main')
          runAsOrdinaryUser(wireroom)
        },
      })
      live = await openLive(rig.wireroom)
    })

    afterAll(async () => {
      live?.close()
      await rig?.dispose()
      registry?.close()
      hosts?.close()
    })

    for (const provider of providers) {
      test.concurrent(`${provider} installs, tests, serves port 3000, commits, rebases and calls a tool`, async ({
        expect,
      }) => {
        const { wireroom, model } = rig
        const [Agent = '', Report] = Object.values(
          await wireroom.build(
            { [provider]: { kind: 'agent', provider, worktree: provider }, [`${provider}_report`]: 'note' },
            `${provider} - ${provider}_report`,
          ),
        )
        const urlOfPage = async (): Promise<string | undefined> => {
          const { worktrees } = await wireroom.api('GET W/worktrees')
          const { ports } = worktrees.find(({ name }: { name: string }) => name === provider)
          return ports.find(({ port }: { port: number }) => port === 3000)?.url
        }
        let preview: string | undefined
        const { requests } = model.on(
          `A day for ${provider}`,
          shell(provider, 'echo "user $(id -u)" && npm install cents && npm test'),
          inBackground(provider, `npm start -- ${provider}`),
          shell(provider, 'curl -s --retry 30 --retry-delay 1 --retry-connrefused http://localhost:3000'),
          async () => {
            await expect.poll(urlOfPage).toBeDefined()
            preview = await (await fetch((await urlOfPage()) ?? '')).text()
            return shell(provider, 'git add --all && git commit -qm "Count in cents" && git rebase upstream')
          },
          { call: 'note_write', input: { node: Report, text: `${provider} is done.`, mode: 'append' } },
          { call: 'note_read', input: { node: Report } },
        )
        const asked = await new AgentDriver(wireroom, live, Agent).turnAllowing(`A day for ${provider}`)

        const [tested, , fetched, rebased, , read] = requests.at(-1)?.results ?? []
        expect(tested).toMatch(/user [1-9].*added 1 package.*pass 1\b/s)
        expect([fetched, preview]).toEqual([
          expect.stringContaining(`Page of ${provider}`),
          `Page of ${provider}`,
        ])
        expect(rebased).toContain('Successfully rebased')
        expect(inProject('log', '--format=%s', `wireroom/${provider}`)).toBe(
          'Count in cents\nMove on meanwhile\nStart the project',
        )
        expect(inProject('show', `wireroom/${provider}:package.json`)).toContain('"cents"')
        expect(readFileSync(join(wireroom.project, 'package.json'), 'utf8')).toBe(files['package.json'])
        expect(read).toContain(`${provider} is done.`)
        if (provider === 'codex') expect(asked).toBe(0)
      })
    }

    test('Codex commits from its own sandbox in the main checkout too', async ({ expect }) => {
      const { Main } = await rig.wireroom.build({ Main: { kind: 'agent', provider: 'codex' } })
      const { requests } = rig.model.on(
        'Commit here',
        shell('codex', 'git commit --allow-empty -m Here && git rebase upstream'),
      )
      await new AgentDriver(rig.wireroom, live, Main).turn('Commit here')
      expect(requests[1]?.results[0]).toContain('Successfully rebased')
      expect(inProject('log', '--format=%s', 'main')).toBe('Here\nMove on meanwhile\nStart the project')
    })
  },
)
