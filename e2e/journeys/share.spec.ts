import { addNode, expect, join, test } from '../support/page.ts'

test('an owner opens the server to a network from the invitation, and a guest joins over TLS', async ({
  wireroom,
  people,
}) => {
  test.skip(process.platform !== 'linux', 'Only Linux answers on 127.0.0.2.')
  const page = await people.owner()
  // A second loopback address stands in for this machine's real ones, so that nothing listens on those.
  await page.route('**/network', async (route) => {
    const response = await route.fetch()
    await route.fulfill({ response, json: { ...(await response.json()), addresses: ['127.0.0.2'] } })
  })
  await page.getByRole('button', { name: 'Invite' }).click()
  await page.getByRole('button', { name: 'Create link' }).click()
  const link = page.getByLabel('Invitation link')
  await expect(link).toHaveValue(/^http:\/\/127\.0\.0\.1:\d+\/join#/)

  await page.getByLabel('Reachable from').selectOption('127.0.0.2')
  await expect(link).toHaveValue(/^https:\/\/127\.0\.0\.2:\d+\/join#/)
  const { fingerprint } = await wireroom.api('GET W/network')
  await expect(page.getByRole('figure', { name: 'Certificate fingerprint' })).toContainText(fingerprint)

  people.tolerate(/A request left the origin: https:\/\/(127\.0\.0\.2:|cdn\.tldraw\.com)/)
  const guest = await people.stranger({ ignoreHTTPSErrors: true })
  // On HTTPS, tldraw's licence check asks its own server for an image.
  await guest.route('https://cdn.tldraw.com/**', (route) =>
    route.fulfill({ headers: { 'access-control-allow-origin': '*' } }),
  )
  await join(guest, await link.inputValue(), 'Guest')
  await addNode(guest, 'Sticky Note')
  await expect.poll(async () => (await wireroom.canvas()).nodes).toHaveLength(1)
  expect(await guest.context().cookies()).toMatchObject([{ secure: true }])
  await guest.close()

  // The guest has spent the first link.
  await expect(link).toBeHidden()
  await page.getByRole('button', { name: 'Create link' }).click()
  await expect(link).toHaveValue(/^https:\/\/127\.0\.0\.2:/)
  await page.getByLabel('Reachable from').selectOption({ label: 'This machine only' })
  await expect(link).toHaveValue(/^http:\/\/127\.0\.0\.1:/)
  expect((await wireroom.api('GET W/network')).shared).toBeNull()
  await page.unrouteAll({ behavior: 'ignoreErrors' })
})
