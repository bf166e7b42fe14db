import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { browserKey } from '@wireroom/protocol'
import Sqlite from 'better-sqlite3'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { pageKey, startTestServer, TestWorkspace } from '../../testing/test-server.ts'
import stored from './fixtures/version-1.json'
import fourth from './fixtures/version-4.json'

function folderWithFixture(version = 1) {
  const data = mkdtempSync(join(tmpdir(), 'wireroom-sync-'))
  onTestFinished(() => rmSync(data, { recursive: true }))
  copyFileSync(new URL(`fixtures/version-${version}.db`, import.meta.url), join(data, 'sync.db'))
  return { data, path: join(data, 'sync.db') }
}

test('data of version 1 opens, with its Canvas, members, tokens and log', async () => {
  const server = await startTestServer(folderWithFixture())
  onTestFinished(() => server.parts.close())
  const workspace = new TestWorkspace(
    server.parts.site.url,
    stored.workspace,
    stored.owner,
    stored.runner,
    '',
  )
  // An agent for which nobody chose is now sandboxed.
  const answers = structuredClone(stored.answers)
  answers['GET W/canvas'].nodes[0].config.sandbox = true
  for (const [route, body] of Object.entries(answers)) {
    expect((await workspace.ask(route)).body).toMatchObject(body)
  }
  expect(await workspace.upgradeStatus('/link', { token: stored.runner })).toBe(101)
})

describe('data of version 4', () => {
  async function open() {
    vi.setSystemTime(fourth.recordedAt)
    onTestFinished(() => vi.useRealTimers())
    const server = await startTestServer(folderWithFixture(4))
    onTestFinished(() => server.parts.close())
    return new TestWorkspace(server.parts.site.url, fourth.workspace, fourth.owner, '', '')
  }

  test('leaves machine access to its editors and its invitations', async () => {
    const workspace = await open()
    await workspace.ask('POST /api/invites/accept', { body: { code: fourth.invitation, name: 'Late' } })
    expect((await workspace.ask('GET W/members', { token: fourth.script })).body.members).toMatchObject([
      { role: 'owner', machineAccess: true },
      { name: 'Viewer', machineAccess: false },
      { name: 'Script', role: 'editor', machineAccess: true },
      { name: 'Late', role: 'editor', machineAccess: true },
    ])
  })

  test('keeps a browser signed in, and admits nobody who was only sent its cookie', async () => {
    const workspace = await open()
    const { name, value } = fourth.browsers.owner.cookie
    const cookie = `${name}=${value}`
    const status = async (headers, token = '') =>
      (await workspace.ask('GET /api/me', { token, headers })).status
    const otherKey = { [browserKey.header]: 'f'.repeat(32) }
    const visited = { [browserKey.visitedHeader]: `gone,${fourth.workspace}` }
    const replays = async () => [
      await status({ cookie }),
      await status({}, value),
      await status({ cookie, ...otherKey, [browserKey.visitedHeader]: 'guess' }),
      await status({ cookie: cookie.slice(0, -32), [browserKey.header]: value.slice(-32) }),
      await workspace.upgradeStatus(`/live/${workspace.id}?token=${value}`, {
        token: '',
        headers: { cookie },
      }),
    ]
    expect(await replays()).toEqual([401, 401, 401, 401, 401])

    const browser = { cookie, ...pageKey, ...visited }
    expect(await Promise.all([status(browser), status(browser)])).toEqual([200, 200])
    expect(await replays()).toEqual([401, 401, 401, 401, 401])
    expect(await status({ cookie, ...otherKey, ...visited })).toBe(401)
    expect(await status({ cookie, ...pageKey })).toBe(200)
  })
})

test('newer or damaged data is refused, and left as it was', async () => {
  const { data, path } = folderWithFixture()
  const refusedUntouched = async (reason) => {
    const before = readFileSync(path)
    await expect(startTestServer({ data })).rejects.toThrow(reason)
    expect(readFileSync(path).equals(before)).toBe(true)
  }
  new Sqlite(path).exec('pragma user_version = 999').close()
  await refusedUntouched('upgrade Wireroom')
  writeFileSync(path, 'Not a database. '.repeat(100))
  await refusedUntouched('repair it or choose another --data')
})
