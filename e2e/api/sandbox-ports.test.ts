// Each checkout's own loopback, and the ways into it.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { freePort } from '../support/free-port.ts'
import { makeRepository } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { runAsOrdinaryUser } from '../support/ordinary-user.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

const server = `
const [name, port, host] = process.argv.slice(2)
require('node:http').createServer((_, response) => response.setHeader('content-type', 'text/html').end('<title>' + name + '</title>')).listen(port, host)`
const serving = (...args: unknown[]) => ({
  kind: 'agent',
  provider: 'custom',
  command: `node server.cjs ${args.join(' ')}`,
})
const get = async (url: string) => (await fetch(url)).text()

describe.runIf(needs('bwrap'))('a port that a sandbox opens', () => {
  let wireroom: Wireroom
  let live: LiveClient
  let ids: Record<'one' | 'two' | 'three', string>
  const portsOf = (node: string) => live.statuses.get(node)?.sandbox?.ports

  beforeAll(async () => {
    wireroom = await startWireroom({
      files: { 'server.cjs': server },
      prepare(starting) {
        makeRepository(starting)
        runAsOrdinaryUser(starting)
      },
    })
    live = await openLive(wireroom)
    ids = await wireroom.build({
      one: { ...serving('one', 3000), worktree: 'one' },
      two: { ...serving('two', 3000, '127.0.0.1'), worktree: 'two' },
      three: { ...serving('three', 3000, 'localhost'), worktree: 'three' },
    })
  })
  afterAll(() => {
    live.close()
    return wireroom.dispose()
  })

  test('is the same in three worktrees, shows on each card, and opens from the machine', async () => {
    for (const [name, id] of Object.entries(ids)) {
      await expect.poll(() => portsOf(id)).toMatchObject([{ port: 3000 }])
      expect(await get(portsOf(id)?.[0]?.url ?? '')).toBe(`<title>${name}</title>`)
    }
    const { worktrees } = await wireroom.api('GET W/worktrees')
    expect(worktrees.find(({ name }) => name === 'two').ports).toEqual(portsOf(ids.two))
  })

  test.runIf(needs('chromium'))(
    "opens in a Browser Node of that checkout, and for that checkout's agent",
    async () => {
      const nodes = await wireroom.build(
        {
          Tester: { kind: 'agent', worktree: 'two' },
          Own: { kind: 'browser', worktree: 'one' },
          Shared: 'browser',
        },
        'Tester - Own',
        'Tester - Shared',
      )
      const agent = await wireroom.actAs(nodes.Tester)
      for (const [node, title] of [
        [nodes.Own, 'one'],
        [nodes.Shared, 'two'],
      ] as const) {
        await wireroom.batch({ op: 'grant', agent: nodes.Tester, node, connectors: ['browser-full-access'] })
        expect(
          await agent.finish(agent.operate(node, 'browser_navigate', { url: 'localhost:3000' })),
        ).toMatchObject({ title })
      }
    },
  )

  test('keeps its number on the machine in the main checkout, and closes with its program', async () => {
    const port = await freePort()
    const { main, idle } = await wireroom.build({
      main: serving('main', port),
      idle: { kind: 'terminal', sandbox: true },
    })
    await expect.poll(() => portsOf(main)).toEqual([{ port, url: `http://localhost:${port}` }])
    expect([await get(`http://localhost:${port}`), portsOf(idle)]).toEqual(['<title>main</title>', undefined])
    await wireroom.api(`POST W/nodes/${main}/stop`, {})
    await expect
      .poll(() => get(`http://localhost:${port}`).catch(({ cause }) => cause.code))
      .toBe('ECONNREFUSED')
  })
})
