import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startTestServer } from '../../testing/test-server.ts'
import { rates } from './rate-limits.ts'

/** A server of its own, with narrower rates. */
async function start(narrowed, launch = {}) {
  const usual = { ...rates }
  Object.assign(rates, narrowed)
  const server = await startTestServer(launch)
  onTestFinished(() => {
    Object.assign(rates, usual)
    vi.useRealTimers()
    return server.dispose()
  })
  return server.workspace()
}

const guess = (workspace, from?) =>
  workspace.ask('POST /api/signin', {
    body: { code: 'wrong' },
    headers: from ? { 'x-forwarded-for': from } : {},
  })
const refusalOf = async (socket) => (await once(socket, 'unexpected-response'))[1].resume()

test('wrong links are limited for a minute, and a right one from the same address still works', async () => {
  const workspace = await start({})
  for (let tries = 0; tries < rates.badLinks; tries++) expect((await guess(workspace)).status).toBe(401)
  for (const { status, headers } of [
    await guess(workspace),
    await workspace.ask('GET /api/invites/wrong'),
    await workspace.ask('POST /api/invites/accept', { body: { code: 'wrong', name: 'Guest' } }),
  ]) {
    expect([status, headers['retry-after']]).toEqual([429, expect.stringMatching(/^[1-9]\d?$/)])
  }
  const code = new URL(workspace.signInUrl).hash.slice(1)
  expect((await workspace.ask('POST /api/signin', { body: { code } })).status).toBe(200)
  expect((await workspace.invite('viewer')).token).toBeTruthy()
  vi.setSystemTime(Date.now() + 61_000)
  expect((await guess(workspace)).status).toBe(401)
})

test('wrong tokens are limited on routes and sockets, and no token or a right one is not', async () => {
  const workspace = await start({ badTokens: 2 })
  const statuses = []
  for (const token of ['', '', 'a', 'b', 'c', '', workspace.owner]) {
    statuses.push((await workspace.ask('GET W/canvas', { token })).status)
  }
  expect(statuses).toEqual([401, 401, 401, 401, 429, 401, 200])
  const refused = await refusalOf(workspace.socket(`/sync/${workspace.id}?token=d`, { token: '' }))
  expect(refused).toMatchObject({ statusCode: 429, headers: { 'retry-after': expect.any(String) } })
  expect(await workspace.upgradeStatus('/link', { token: workspace.runner })).toBe(101)
})

test.each([
  ['is ignored by default', undefined, [401, 429, 429]],
  ['is ignored from an address that is no proxy', ['192.0.2.9'], [401, 429, 429]],
  ['is believed only as far as the proxy wrote it', ['127.0.0.1'], [401, 429, 401]],
])('X-Forwarded-For %s', async (_, trustProxy, expected) => {
  const workspace = await start({ badLinks: 1 }, { trustProxy })
  const statuses = []
  for (const from of ['192.0.2.1', '192.0.2.7, 192.0.2.1', '192.0.2.2']) {
    statuses.push((await guess(workspace, from)).status)
  }
  expect(statuses).toEqual(expected)
})

test("one caller's sockets are limited in number and in pace, and another's are not", async () => {
  const workspace = await start({ socketsHeld: 2, socketsOpened: 3 })
  const path = `/live/${workspace.id}`
  const held = [workspace.socket(path), workspace.socket(path)]
  await Promise.all(held.map((socket) => once(socket, 'open')))
  expect((await refusalOf(workspace.socket(path))).statusCode).toBe(429)
  for (const socket of held) socket.close()
  await expect.poll(() => workspace.upgradeStatus(path)).toBe(101)
  expect(await workspace.upgradeStatus(path)).toBe(429)
  expect(await workspace.upgradeStatus(path, await workspace.invite('viewer'))).toBe(101)
})

test('a thousand sockets from one address and one token all open', async () => {
  const workspace = await start({})
  for (let opened = 0; opened < 1000; opened += 100) {
    await Promise.all(
      Array.from({ length: 100 }, () => once(workspace.socket(`/live/${workspace.id}`), 'open')),
    )
  }
  expect(await workspace.upgradeStatus(`/live/${workspace.id}`)).toBe(101)
})
