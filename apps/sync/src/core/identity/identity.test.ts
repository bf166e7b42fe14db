import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { closeCodes } from '@wireroom/protocol'
import { expect, onTestFinished, vi } from 'vitest'
import { openDocument, openLive } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'
import { browserAfter, pageKey, startTestServer } from '../../testing/test-server.ts'

const signIn = (workspace) =>
  workspace.ask('POST /api/signin', {
    token: '',
    headers: pageKey,
    body: { code: new URL(workspace.signInUrl).hash.slice(1) },
  })
const cookieOf = (answer) => browserAfter(answer).cookie
const invitation = async (workspace, body, token?) =>
  (await workspace.ask('POST W/invites', { body, token })).body
const accept = (workspace, code, name = 'Guest', headers = pageKey) =>
  workspace.ask('POST /api/invites/accept', { token: '', body: { code, name }, headers })

test("a sign-in link works once, and sets a cookie that is this server's alone", async ({ workspace }) => {
  const first = await signIn(workspace)
  expect(first.body.workspace).toBe(workspace.id)
  expect(first.headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Lax/)
  const me = await workspace.ask('GET /api/me', { token: '', headers: browserAfter(first) })
  expect(me.body.workspaces).toContainEqual(expect.objectContaining({ id: workspace.id, role: 'owner' }))
  expect((await signIn(workspace)).status).toBe(401)

  const neighbour = await startTestServer()
  onTestFinished(() => neighbour.dispose())
  expect(cookieOf(await signIn(await neighbour.workspace())).split('=')[0]).not.toBe(
    cookieOf(first).split('=')[0],
  )
})

test('an invitation admits one person, however many try at once', async ({ workspace }) => {
  const { code, url } = await invitation(workspace, { role: 'editor' })
  expect(url).toBe(`${workspace.url}/join#${code}`)
  const preview = () => workspace.ask(`GET /api/invites/${code}`, { token: '' })
  expect((await preview()).body).toMatchObject({ workspace: 'Project', role: 'editor' })
  for (const name of [' ', 'Two\nlines', 'Flipped\u202e']) {
    expect((await accept(workspace, code, name)).status).toBe(422)
  }

  const tries = await Promise.all([1, 2, 3].map(() => accept(workspace, ` ${code}\n`, ' Invite\u0301e ')))
  expect(tries.map(({ status }) => status).sort()).toEqual([200, 401, 401])
  expect((await preview()).status).toBe(404)
  const { members } = (await workspace.ask('GET W/members')).body
  expect(members).toMatchObject([{ role: 'owner' }, { name: 'Invitée', role: 'editor' }])
})

test('links expire', async ({ workspace }) => {
  const { code } = await invitation(workspace, { role: 'viewer' })
  vi.setSystemTime(Date.now() + 7 * 86_400_000 + 1000)
  onTestFinished(() => vi.useRealTimers())
  expect((await accept(workspace, code)).status).toBe(401)
  expect((await signIn(workspace)).status).toBe(401)
})

test('a signed-in browser joins as itself, and does not spend an invitation that adds nothing', async ({
  server,
  workspace,
}) => {
  const headers = browserAfter(
    await accept(workspace, (await invitation(workspace, { role: 'editor' })).code),
  )
  const { code } = await invitation(workspace, { role: 'viewer' })
  await accept(workspace, code, 'Guest', headers)
  expect((await workspace.ask(`GET /api/invites/${code}`, { headers })).body.signedInAs).toBe('Guest')

  const second = await server.workspace()
  const { body } = await accept(second, (await invitation(second, { role: 'viewer' })).code, 'Guest', headers)
  const me = await workspace.ask('GET /api/me', { token: body.token })
  expect(me.body.workspaces.map(({ role }) => role)).toEqual(['editor', 'viewer'])
})

test('a new role or a removal closes the sockets, and takes back the invitations', async ({ workspace }) => {
  const { token, id } = await workspace.invite('owner')
  const { code } = await invitation(workspace, { role: 'owner' }, token)
  const bystander = await openDocument(workspace)
  const open = () => Promise.all([openDocument(workspace, token), openLive(workspace, token)])

  let sockets = await open()
  await workspace.ask(`PATCH W/members/${id}`, { body: { role: 'viewer' } })
  for (const { closed } of sockets) expect(await closed).toBe(closeCodes.roleChanged)
  expect((await workspace.ask('POST W/batch', { token, body: { ops: [] } })).status).toBe(403)
  expect((await accept(workspace, code)).status).toBe(401)

  sockets = await open()
  await workspace.ask(`DELETE W/members/${id}`)
  for (const { closed } of sockets) expect(await closed).toBe(closeCodes.unauthenticated)
  expect((await workspace.ask('GET W/canvas', { token })).status).toBe(401)
  await bystander.barrier()
  const { events } = (await workspace.ask('GET W/activity?limit=2')).body
  expect(events.map(({ summary }) => summary)).toEqual([
    'removed Guest',
    'changed the role of Guest to viewer',
  ])
})

test('anyone may leave', async ({ workspace }) => {
  const { id, token } = await workspace.invite('viewer')
  expect((await workspace.ask(`DELETE W/members/${id}`, { token })).status).toBe(200)
  expect((await workspace.ask('GET W/members')).body.members).toHaveLength(1)
})

test('the last owner stays', async ({ workspace }) => {
  const [{ id }] = (await workspace.ask('GET W/members')).body.members
  expect((await workspace.ask(`DELETE W/members/${id}`)).body.error.code).toBe('conflict')
  expect((await workspace.ask(`PATCH W/members/${id}`, { body: { role: 'editor' } })).status).toBe(422)
})

test("adopting a folder again keeps its Workspace, and revokes its runner's token", async ({ server }) => {
  const [before, after] = [await server.workspace('/projects/same'), await server.workspace('/projects/same')]
  expect(after.id).toBe(before.id)
  expect(await after.upgradeStatus('/link', { token: before.runner })).toBe(401)
  expect((await before.ask('GET W/canvas')).status).toBe(200)
})

test('no secret reaches the disk', async ({ server, workspace }) => {
  const { code } = await invitation(workspace, { role: 'viewer' })
  const files = readdirSync(server.data).filter((name) => name.startsWith('sync.db'))
  const disk = Buffer.concat(files.map((name) => readFileSync(join(server.data, name))))
  expect(disk.includes(workspace.id)).toBe(true)
  for (const secret of [workspace.owner, workspace.runner, workspace.signInUrl, code]) {
    expect(disk.includes(secret.slice(-32))).toBe(false)
  }
})

test('invitations are listed without their codes until they are used or revoked', async ({ workspace }) => {
  const [used, revoked] = [
    await invitation(workspace, { role: 'viewer' }),
    await invitation(workspace, { role: 'owner' }),
  ]
  const pending = async () => (await workspace.ask('GET W/invites')).body.invites
  await accept(workspace, used.code)
  const { id, role, expiresAt, code } = revoked
  expect(await pending()).toEqual([
    { id, role, machineAccess: true, expiresAt, invitedBy: expect.any(String) },
  ])
  await workspace.ask(`DELETE W/invites/${id}`)
  expect(await pending()).toEqual([])
  expect((await accept(workspace, code)).status).toBe(401)
})
