// What a person does in the inbox and the worktree picker, done over HTTP.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { makeRepository } from '../support/git.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
beforeAll(async () => {
  wireroom = await startWireroom({ files: { 'main.ts': 'one\n' }, prepare: makeRepository })
})
afterAll(() => wireroom.dispose())

test('a script makes, lists and removes a worktree', async () => {
  await wireroom.api('POST W/worktrees', { name: 'ticket' })
  const { worktrees } = await wireroom.api('GET W/worktrees')
  expect(worktrees).toMatchObject([{ name: 'ticket', branch: expect.stringContaining('ticket'), ports: [] }])
  expect(readFileSync(join(worktrees[0].path, 'main.ts'), 'utf8')).toBe('one\n')
  await wireroom.api('POST W/worktrees/ticket/remove')
  expect(await wireroom.api('GET W/worktrees')).toEqual({ worktrees: [] })
  expect(existsSync(worktrees[0].path)).toBe(false)
})

test('a script reads the inbox, and answers an item', async () => {
  const peer = { kind: 'agent', holdMessages: true }
  const ids = await wireroom.build({ Lead: 'agent', Peer: peer }, 'Lead - Peer')
  await (await wireroom.actAs(ids.Lead)).call('message_send', { to: ids.Peer, text: 'Hello' })
  const held = async () =>
    (await wireroom.api('GET W/inbox')).items.filter(({ type }) => type === 'held_message')
  await expect.poll(held).toHaveLength(1)
  const [{ id, node, choices }] = await held()
  expect(Object.values(ids)).toContain(node)
  expect((await wireroom.request(`POST W/inbox/${id}/answer`, { choice: 'perhaps' })).status).toBe(422)
  const emptied = await wireroom.request(`POST W/inbox/${id}/answer`, { choice: 'approve', text: ' ' })
  expect([emptied.status, await held()]).toMatchObject([422, [{ detail: { text: 'Hello' } }]])
  await wireroom.api(`POST W/inbox/${id}/answer`, { choice: choices[0].id })
  expect(await held()).toEqual([])
  await expect.poll(async () => (await wireroom.api('GET W/messages')).messages[0].state).toBe('queued')
})
