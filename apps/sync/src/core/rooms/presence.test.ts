import { expect } from 'vitest'
import { openDocument, openStock } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'
import { encodeAwareness } from './messages.ts'

test('names come from the server, and nobody speaks for another client', async ({ workspace }) => {
  const guest = await workspace.invite('viewer')
  const [watcher, browser] = [await openStock(workspace), await openStock(workspace, guest.token)]
  const seen = (id = browser.doc.clientID) => watcher.awareness.getStates().get(id)
  browser.awareness.setLocalState({ user: { name: 'Owner' }, inside: 'plan' })
  await expect.poll(seen).toMatchObject({ user: { id: guest.id, name: 'Guest' }, inside: 'plan' })

  const other = await openDocument(workspace, (await workspace.invite('editor', 'Other')).token)
  const id = browser.doc.clientID
  other.socket.send(
    encodeAwareness([
      { id, clock: 100, json: '{"inside":"elsewhere"}' },
      { id, clock: 101, json: 'null' },
      { id: 7, clock: 1, json: '{}' },
    ]),
  )
  await expect.poll(() => seen(7)?.user.name).toBe('Other')
  expect(seen().inside).toBe('plan')
  other.socket.terminate()
  await expect.poll(() => seen(7)).toBeUndefined()

  await workspace.ask('PATCH /api/me', { token: guest.token, body: { name: 'Reviewer' } })
  browser.awareness.setLocalStateField('inside', 'notes')
  await expect.poll(seen).toMatchObject({ user: { name: 'Reviewer' }, inside: 'notes' })
})

test('a client that reconnects is seen again without waiting for its next renewal', async ({ workspace }) => {
  const [watcher, browser] = [await openStock(workspace), await openStock(workspace)]
  const seen = () => watcher.awareness.getStates().get(browser.doc.clientID)?.inside
  browser.awareness.setLocalState({ inside: 'plan' })
  await expect.poll(seen).toBe('plan')

  clearInterval(browser.awareness._checkInterval)
  browser.shouldConnect = false
  browser.ws.terminate()
  await expect.poll(seen).toBeUndefined()
  await expect.poll(() => browser.ws).toBeNull()
  browser.connect()
  await expect.poll(seen).toBe('plan')
})
