import { expect, test } from '../support/page.ts'

test('an owner opens the server to a network from the invitation, and the link follows', async ({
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
  await expect(link).toHaveValue(/^http:\/\/127\.0\.0\.2:\d+\/join#/)
  const { origin, hash } = new URL(await link.inputValue())
  expect((await fetch(`${origin}/api/invites/${hash.slice(1)}`)).status).toBe(200)

  await page.getByLabel('Reachable from').selectOption({ label: 'This machine only' })
  await expect(link).toHaveValue(/^http:\/\/127\.0\.0\.1:/)
  expect((await wireroom.api('GET W/network')).shared).toBeNull()
  await page.unrouteAll({ behavior: 'ignoreErrors' })
})
