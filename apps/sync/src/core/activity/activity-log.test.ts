import { attend } from '@wireroom/protocol'
import { expect } from 'vitest'
import { instant } from '../../platform/store/database.ts'
import { openLive } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'

const refused = { code: 'guardrail', message: 'No.' }
const event = (actor, more = {}) => ({
  at: instant(),
  actor: { type: 'agent', id: actor, name: actor },
  action: 'test',
  summary: 'did it',
  ...more,
})
const fill = (server, workspace, events) =>
  server.parts.activity.receive(
    workspace.id,
    crypto.randomUUID(),
    events.map((event, sequence) => ({ sequence, event })),
  )
const idsOf = async (workspace, query = '') =>
  (await workspace.ask(`GET W/activity?${query}`)).body.events.map(({ id }) => id)

test('filters combine, and page', async ({ server, workspace }) => {
  await fill(server, workspace, [
    event('a', { node: 'x' }),
    event('a', { node: 'y', refused }),
    event('b', { node: 'x', refused }),
    event('b', { node: 'x', action: 'connect', data: { a: 'x', b: 'y' } }),
    event('a', { action: 'canvas_apply', data: { refs: { made: 'y' } } }),
  ])
  const expected = {
    'actor=a': [5, 2, 1],
    'node=y': [5, 4, 2],
    'refused=true': [3, 2],
    'refused=false&actor=': [5, 4, 3, 2, 1],
    'actor=b&node=x': [4, 3],
    'actor=a&refused=true': [2],
    'actor=a&node=x&refused=true': [],
    'actor=a&before=5&limit=1': [2],
    'node=x&after=1': [4, 3],
  }
  for (const [query, ids] of Object.entries(expected))
    expect(await idsOf(workspace, query), query).toEqual(ids)
  for (const route of ['activity', 'activity/export']) {
    expect((await workspace.ask(`GET W/${route}?refused=perhaps`)).status).toBe(422)
  }
})

test('an export holds every matching event, one on a line', async ({ server, workspace }) => {
  await fill(
    server,
    workspace,
    Array.from({ length: 900 }, (_, n) => event(n % 2 ? 'a' : 'b', { summary: 'é\n' })),
  )
  const exported = async (query) => {
    const headers = { authorization: `Bearer ${workspace.owner}` }
    return (
      await fetch(`${workspace.url}/api/workspaces/${workspace.id}/activity/export?${query}`, { headers })
    ).text()
  }
  const events = (await exported('actor=a'))
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(events).toHaveLength(450)
  expect(events).toEqual((await workspace.ask('GET W/activity?actor=a&limit=1000')).body.events)
  expect(await exported('actor=nobody')).toBe('')
})

test('retention deletes what is older than the setting, from the filters too', async ({
  server,
  workspace,
}) => {
  const daysAgo = (days) => event('a', { node: 'x', refused, at: instant(-days * 86_400) })
  const keep = async (activityRetentionDays) => {
    await workspace.ask('PATCH W/settings', { body: { activityRetentionDays } })
    await server.parts.retention.sweep()
  }
  await keep(0)
  await fill(server, workspace, [daysAgo(400)])
  await keep(0)
  expect(await idsOf(workspace, 'actor=a')).toHaveLength(1)

  const other = await server.workspace()
  await fill(server, other, [...Array(450).fill(daysAgo(8)), daysAgo(6)])
  await other.ask('PATCH W/settings', { body: { activityRetentionDays: 7 } })
  await expect.poll(() => idsOf(other)).toEqual([452, 451])
  const filed = await server.parts.database
    .sql`select min(id) as id from event_filters where workspace = ${other.id}`
  expect(filed).toEqual([{ id: 451 }])
  expect(await idsOf(workspace, 'actor=a')).toHaveLength(1)
})

test('a person has missed what came after their last page closed', async ({ server, workspace }) => {
  async function arrive() {
    const { peer } = await openLive(workspace)
    const page = new AbortController()
    const missed = await new Promise((resolve) => peer.watch(attend, {}, resolve, { signal: page.signal }))
    // Requests start in order, so the page has left once a later one is answered.
    const leave = () => {
      page.abort()
      return peer.call({ name: 'none' }, {})
    }
    return { missed, leave }
  }
  await fill(server, workspace, [event('a')])
  const first = await arrive()
  expect(first.missed).toEqual({ after: 1, until: 1 })
  await fill(server, workspace, [event('a')])
  await first.leave()
  await fill(server, workspace, [event('a'), event('b')])
  expect((await arrive()).missed).toEqual({ after: 2, until: 4 })
  expect((await arrive()).missed).toEqual({ after: 4, until: 4 })
})
