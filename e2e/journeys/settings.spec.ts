import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { copiesIn, leaveCopy, pressSignOut } from '../support/account.ts'
import { AgentClient } from '../support/agent-client.ts'
import { connectionErrors, expect, opened, openPanel, test } from '../support/page.ts'

test('an owner adds a Workspace and its runner, and answers it from the first', async ({
  wireroom,
  people,
}) => {
  people.tolerate(/status of 401.*\/api\/me/)
  people.tolerate(connectionErrors)
  const page = await people.owner()
  const settings = page.getByRole('dialog', { name: 'Settings' })
  const turnTo = (name: string) => settings.getByRole('tab', { name }).click()
  async function choose(menu: string, item: string | RegExp) {
    await page.getByRole('banner').getByRole('button', { name: menu }).click()
    await page.getByRole('menuitem', { name: item }).click()
  }

  const command = await test.step('a new Workspace says how to give it a runner', async () => {
    await choose('project', 'New Workspace')
    await page.getByLabel('Name', { exact: true }).fill('Shop')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Connect a runner' }).click()
    await settings.getByLabel('New runner').fill('Laptop')
    await page.keyboard.press('Enter')
    await expect(settings.getByRole('listitem', { name: 'Laptop' })).toContainText('Never connected')
    return settings.getByRole('figure', { name: 'Runner command' }).getByRole('code').innerText()
  })
  const shop = `/api/workspaces/${new URL(page.url()).searchParams.get('w')}`

  const folder = join(wireroom.root, 'shop')
  mkdirSync(folder)
  const script = command.replace('wireroom runner', `exec node '${wireroom.cli}' runner`)
  const runner = spawn('bash', ['-c', script], { cwd: folder, env: wireroom.env, stdio: 'ignore' })
  const ended = once(runner, 'exit')
  try {
    await test.step('the command that it shows connects one, and the limits are saved', async () => {
      await expect(settings.getByRole('listitem', { name: 'Laptop' })).toContainText(`Connected${folder}`)
      await turnTo('General')
      await settings.getByLabel('Message hops').fill('7')
      await page.keyboard.press('Enter')
      await expect.poll(() => wireroom.api(`GET ${shop}/settings`)).toMatchObject({ messageHopLimit: 7 })
      await settings.getByRole('button', { name: 'Close' }).click()
    })

    await test.step("its agent's question is answered from the other Workspace", async () => {
      const ops = [
        { op: 'create', ref: 'a', kind: 'agent', label: 'Buyer', config: { provider: 'external' } },
      ]
      const { refs } = await wireroom.api(`POST ${shop}/batch`, { ops })
      const agent = await AgentClient.connect(await wireroom.api(`POST ${shop}/nodes/${refs.a}/mcp`, {}))
      const documents: string[] = []
      page.on('websocket', (socket) => socket.url().includes('/sync/') && documents.push(socket.url()))
      await choose('Shop', 'project')
      const answer = agent.finish(agent.call('ask_human', { question: 'Restock?', choices: ['Yes', 'No'] }))
      await expect(page).toHaveTitle('(1) project · Wireroom')
      const item = (await openPanel(page, 'Inbox')).getByRole('article', { name: 'Restock?' })
      await expect(item.getByRole('link')).toHaveText('Shop / Buyer')
      await page.getByRole('banner').getByRole('button', { name: 'project' }).click()
      await expect(page.getByRole('menuitem', { name: 'Shop' })).toContainText('1 waiting')
      await page.keyboard.press('Escape')
      await item.getByRole('button', { name: 'Yes' }).click()
      expect(JSON.stringify(await answer)).toContain('Yes')
      await expect(page).toHaveTitle('project · Wireroom')
      expect(documents).toEqual([expect.stringContaining(wireroom.workspace)])
      await agent.close()
    })
  } finally {
    runner.kill()
    await ended
  }

  await test.step('the Workspace is renamed, and deleted once its name is typed', async () => {
    await page.keyboard.press('Escape')
    await choose('project', 'Shop')
    await choose('Shop', 'Workspace settings')
    await settings.getByLabel('Name', { exact: true }).fill('Café <b>')
    await settings.getByRole('button', { name: 'Rename' }).click()
    await expect(page).toHaveTitle('Café <b> · Wireroom')

    await settings.getByLabel('Type its name to confirm').fill('Shop')
    await expect(settings.getByRole('button', { name: 'Delete' })).toBeDisabled()
    await settings.getByLabel('Type its name to confirm').fill('Café <b>')
    await settings.getByRole('button', { name: 'Delete' }).click()
    await expect(page).toHaveTitle('project · Wireroom')
    expect((await wireroom.api('GET /api/me')).workspaces).toMatchObject([{ name: 'project' }])
    expect(await copiesIn(page)).toEqual([wireroom.workspace])
  })

  await test.step('an invitation and a token are made, and revoked', async () => {
    async function revoke(name: string) {
      const row = settings.getByRole('listitem', { name, exact: true })
      await row.getByRole('button', { name: 'Revoke' }).click()
      await row.getByRole('button', { name: 'Revoke now' }).click()
      await expect(row).toBeHidden()
    }
    await choose('Your account', 'Members')
    await settings.getByRole('button', { name: 'Invite' }).click()
    await page.getByRole('button', { name: 'Create link' }).click()
    await expect(page.getByLabel('Invitation link')).toBeVisible()
    await page.keyboard.press('Escape')
    await revoke('Editor invitation')

    await turnTo('Tokens')
    await settings.getByLabel('New API token').fill('Nightly')
    await page.keyboard.press('Enter')
    const token = await settings.getByRole('figure', { name: 'New token' }).getByRole('code').innerText()
    const status = async () => (await wireroom.request('GET W/canvas', undefined, token)).status
    expect(await status()).toBe(200)
    await revoke('Nightly')
    expect(await status()).toBe(401)
  })

  const device = await people.stranger()
  await test.step('a link signs another device in, which outlasts signing out here', async () => {
    await turnTo('Account')
    await settings.getByRole('button', { name: 'Make a sign-in link' }).click()
    await device.goto(await settings.getByRole('figure').getByRole('code').innerText())
    await opened(device)
    // As is left of a Workspace that somebody else deleted while this browser was closed.
    await leaveCopy(page, 'gone')
    await settings.getByRole('button', { name: 'Sign out' }).click()
    await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible()
    expect(await copiesIn(page)).toEqual([])
    await device.reload()
    await opened(device)
  })

  await test.step('a copy that the server cannot be asked about may be kept, and no other is', async () => {
    await leaveCopy(device, 'gone')
    await device.route('**/epochs/*', (route) => route.abort())
    await pressSignOut(device)
    await device.getByRole('button', { name: 'Keep and sign out' }).click()
    await expect(device.getByRole('heading', { name: 'You are signed out' })).toBeVisible()
    expect(await copiesIn(device)).toEqual(['gone'])
  })
})
