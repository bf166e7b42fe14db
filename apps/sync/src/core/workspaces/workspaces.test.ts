import { closeCodes, hello, linkProtocol, runnerReady } from '@wireroom/protocol'
import { expect } from 'vitest'
import { linkRunner, openDocument, openPeer } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'

const named = (name, token?) => ({ body: { name }, token })
const removals = async (workspace) =>
  (await workspace.ask('GET W/activity')).body.events
    .filter(({ action }) => action === 'remove_runner')
    .map(({ summary }) => summary)

test('an owner makes a Workspace and is alone in it, and a guest makes none', async ({ workspace }) => {
  const [owner, editor] = [await workspace.invite('owner'), await workspace.invite('editor')]
  expect((await workspace.ask('POST /api/workspaces', named('Mine', editor.token))).status).toBe(403)
  const { body } = await workspace.ask('POST /api/workspaces', named(' Cafe\u0301 ', owner.token))
  expect(body).toMatchObject({ name: 'Café', role: 'owner' })
  const members = (token?) => workspace.ask(`GET /api/workspaces/${body.id}/members`, { token })
  expect((await members(owner.token)).body.members).toMatchObject([{ id: owner.id }])
  expect((await members()).status).toBe(403)
})

test('a runner is listed with its state, and removing it closes its sockets', async ({ workspace }) => {
  const { id, token } = (await workspace.ask('POST W/runners', named('Laptop'))).body
  expect((await workspace.ask('POST W/runners', named('Laptop'))).body.error.code).toBe('conflict')
  const state = async () => (await workspace.ask('GET W/runners')).body.runners.find((each) => each.id === id)
  const unseen = { id, name: 'Laptop', connected: false, folder: null, version: null, lastSeenAt: null }
  expect(await state()).toEqual(unseen)

  const about = { folder: '/projects/shop', version: '9.9.9' }
  const first = await openPeer(workspace, '/link', token)
  await first.peer.call(hello, { protocol: linkProtocol, ...about })
  await first.peer.call(runnerReady, {})
  expect(await state()).toMatchObject({ connected: true, ...about })
  first.socket.close()
  await expect.poll(state).toMatchObject({ connected: false, lastSeenAt: expect.any(String), ...about })

  const sockets = [await linkRunner(workspace, token), await openDocument(workspace, token)]
  await workspace.ask(`DELETE W/runners/${id}`)
  for (const { closed } of sockets) expect(await closed).toBe(closeCodes.unauthenticated)
  expect(await workspace.upgradeStatus('/link', { token })).toBe(401)
  expect(await removals(workspace)).toEqual(['removed the runner Laptop'])
})

test.for([
  ['DELETE', undefined],
  ['PATCH', { role: 'viewer' }],
  ['PATCH', { machineAccess: false }],
])(
  'a runner goes when the person who added it loses machine access (%s %j)',
  async ([method, body], { workspace }) => {
    const former = await workspace.invite('owner')
    const theirs = (await workspace.ask('POST W/runners', named('Theirs', former.token))).body
    await workspace.ask('POST W/runners', named('Ours'))
    const { closed } = await openDocument(workspace, theirs.token)
    const names = async () => (await workspace.ask('GET W/runners')).body.runners.map(({ name }) => name)
    const all = await names()

    await workspace.ask(`PATCH W/members/${former.id}`, { body: { role: 'editor', machineAccess: true } })
    expect(await names()).toEqual(all)
    await workspace.ask(`${method} W/members/${former.id}`, { body })
    expect(await closed).toBe(closeCodes.unauthenticated)
    expect(await workspace.upgradeStatus('/link', { token: theirs.token })).toBe(401)
    expect(await names()).toEqual(all.filter((name) => name !== 'Theirs'))
    await expect.poll(() => removals(workspace)).toEqual(['removed the runner Theirs'])
  },
)

test('a second runner is refused while the first serves', async ({ workspace }) => {
  const first = await linkRunner(workspace)
  const { token } = (await workspace.ask('POST W/runners', named('Second'))).body
  await expect(linkRunner(workspace, token)).rejects.toThrow('Another runner serves this Workspace')
  const connected = async () =>
    (await workspace.ask('GET W/runners')).body.runners.map((each) => each.connected)
  expect(await connected()).toEqual([true, false])
  first.socket.close()
  await expect.poll(connected).toEqual([false, false])
  await linkRunner(workspace, token)
  expect(await connected()).toEqual([false, true])
})

test('a Workspace is renamed, and deleted once its runner is gone and its owner has another', async ({
  server,
  workspace,
}) => {
  const [{ token }, guest] = [await workspace.invite('owner'), await workspace.invite('editor')]
  await workspace.ask('PATCH W', named('Shop'))
  expect((await workspace.ask('GET /api/me', guest)).body.workspaces).toMatchObject([{ name: 'Shop' }])
  const remove = async () => (await workspace.ask('DELETE W', { token })).body.error?.message
  expect(await remove()).toContain('Make another first')
  await workspace.ask('POST /api/workspaces', named('Next', token))
  const runner = await linkRunner(workspace)
  expect(await remove()).toContain('runner is connected')
  runner.socket.close()

  const { closed } = await openDocument(workspace, guest.token)
  await expect.poll(remove).toBeUndefined()
  expect(await closed).toBe(closeCodes.unauthenticated)
  expect((await workspace.ask('GET /api/me', guest)).status).toBe(401)
  expect((await workspace.ask('GET /api/me', { token })).body.workspaces).toMatchObject([{ name: 'Next' }])
  expect(await server.parts.database.sql`select 1 from updates where workspace = ${workspace.id}`).toEqual([])
})
