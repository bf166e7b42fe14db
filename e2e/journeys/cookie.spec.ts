// A browser sends Wireroom's cookie to every port of the host, such as a project's development server.
import { once } from 'node:events'
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join as joinPath } from 'node:path'
import type { Page } from '@playwright/test'
import { WebSocket } from 'ws'
import { expect, join, opened, test } from '../support/page.ts'
import { repository, type Wireroom } from '../support/wireroom.ts'

/** Goes from the page to a server on another port, and answers with what that was sent. */
async function visitOtherPort(page: Page): Promise<IncomingHttpHeaders> {
  const server = createServer((_, response) => response.end('A project'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const asked = once(server, 'request')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  await page.evaluate((url) => location.assign(url), url)
  await page.waitForURL(url)
  server.close().closeAllConnections()
  return (await asked)[0].headers
}

/** Replays a cookie as it came and as a token, to a route and to both sockets. */
async function expectUseless(wireroom: Wireroom, workspace: string, cookie = ''): Promise<void> {
  const token = cookie.match(/=(wr_token_\w+)/)?.[1]
  expect(token).toBeDefined()
  const forged = {
    cookie,
    origin: wireroom.url,
    referer: `${wireroom.url}/`,
    'sec-fetch-site': 'same-origin',
  }
  for (const headers of [forged, { ...forged, authorization: `Bearer ${token}` }]) {
    expect((await fetch(`${wireroom.url}/api/me`, { headers })).status).toBe(401)
    for (const path of ['sync', 'live']) {
      const socket = new WebSocket(`${wireroom.url.replace('http', 'ws')}/${path}/${workspace}`, { headers })
      await expect(once(socket, 'open')).rejects.toThrow('401')
    }
  }
}

test.beforeEach(({ people }) => people.tolerate(/A request left the origin: http:\/\/127\.0\.0\.1:/))

test('what another port is sent signs nobody in', async ({ wireroom, people }) => {
  people.tolerate(/status of 401.*\/api\/me/)
  const page = await people.owner()
  const received = await visitOtherPort(page)
  await expectUseless(wireroom, wireroom.workspace, received.cookie)

  const replayer = await people.stranger()
  await replayer.context().addCookies(await page.context().cookies())
  await replayer.goto(`/?w=${wireroom.workspace}`)
  await expect(replayer.getByRole('heading')).toHaveText('You are signed out')

  await page.goto('/')
  await opened(page)
})

test.describe('after an upgrade', () => {
  const fixture = joinPath(repository, 'apps/sync/src/platform/store/fixtures/version-4')
  const { workspace, browsers } = JSON.parse(readFileSync(`${fixture}.json`, 'utf8'))
  test.use({
    start: {
      prepare({ data }) {
        mkdirSync(joinPath(data, 'sync'), { recursive: true })
        copyFileSync(`${fixture}.db`, joinPath(data, 'sync/sync.db'))
      },
    },
  })

  test('those who were signed in stay so, and their cookies sign in nobody else', async ({
    wireroom,
    people,
  }) => {
    async function browserOf(person: 'owner' | 'viewer'): Promise<Page> {
      const { cookie, localStorage } = browsers[person]
      const page = await people.stranger({
        storageState: { cookies: [], origins: [{ origin: wireroom.url, localStorage }] },
      })
      await page.context().addCookies([{ ...cookie, url: wireroom.url, httpOnly: true }])
      return page
    }

    const owner = await browserOf('owner')
    const { cookie } = await visitOtherPort(owner)
    expect(cookie).toContain(browsers.owner.cookie.value)
    await expectUseless(wireroom, workspace, cookie)
    await owner.goto('/')
    await opened(owner)
    await expectUseless(wireroom, workspace, (await visitOtherPort(owner)).cookie)

    // An invitation is the first page that this one opens, and it joins as who it was.
    const viewer = await browserOf('viewer')
    await join(viewer, (await wireroom.api('POST W/invites', { role: 'editor' })).url, 'Viewer')
    await viewer.goto(`/?w=${workspace}`)
    await opened(viewer)
    await expect(viewer.getByRole('banner')).toContainText('View only')
  })
})
