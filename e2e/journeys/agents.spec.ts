import { AgentClient } from '../support/agent-client.ts'
import { hideClis } from '../support/agent-rig.ts'
import { addNode, expect, goTo, test } from '../support/page.ts'

test.use({ start: { prepare: hideClis } })

test("an agent's card leads from a missing CLI to a running one, and on to an MCP client", async ({
  wireroom,
  people,
}) => {
  const page = await people.owner()
  const agent = await addNode(page, 'Coding Agent', async (form) => {
    await form.getByLabel('Provider').selectOption('Codex (not installed)')
    await form.getByRole('button', { name: 'Reviewer' }).click()
    await form.getByRole('button', { name: 'Add agent' }).click()
  })
  const settings = page.getByRole('dialog', { name: 'Settings of Reviewer' })
  const openSettings = () => agent.getByRole('button', { name: 'Settings' }).click()
  const config = () => expect.poll(async () => (await wireroom.canvas()).nodes[0]?.config)

  await test.step('a missing CLI says how to install it', async () => {
    await expect(agent.getByRole('alert')).toContainText('npm install -g @openai/codex')
  })

  await test.step("a select's list takes the keys and the press that closes it", async () => {
    await openSettings()
    const mode = settings.getByLabel('Permission mode')
    const listed = settings.locator('option:focus')
    for (const close of [() => page.keyboard.press('Escape'), () => page.mouse.click(300, 20)]) {
      await mode.click()
      await expect(listed).toBeVisible()
      await close()
      await expect(listed).toBeHidden()
      await expect(mode).toBeVisible()
    }
    await mode.click()
    await mode.getByRole('option').last().click()
    await config().toHaveProperty(
      'permissionMode',
      await mode.getByRole('option').last().getAttribute('value'),
    )
    await page.keyboard.press('Escape')
    await expect(settings).toBeHidden()
  })

  await test.step('what was typed is kept when the settings close', async () => {
    await openSettings()
    await settings.getByLabel('Permission mode').selectOption('read-only')
    await settings.getByLabel('Model').fill('small')
    await page.keyboard.press('Escape')
    await config().toMatchObject({ model: 'small', permissionMode: 'read-only' })
  })

  await test.step('a custom command starts once it is given, and a new role waits for a restart', async () => {
    await openSettings()
    await settings.getByLabel('Provider').selectOption('Custom command')
    await settings.getByLabel('Command').fill('grep ^You "$WIREROOM_INSTRUCTIONS" | cut -c-30; cat')
    await settings.getByLabel('Command').blur()
    await expect(agent).toContainText('You review changes')
    await settings.getByLabel('Role').fill('You count sheep.')
    await settings.getByRole('switch', { name: 'Hold messages' }).click()
    await expect(settings).toContainText('Restart to apply: its role changed')
    await settings.getByRole('button', { name: 'Restart' }).click()
    await expect(agent.locator('.xterm-rows')).toContainText('You count sheep.')
    await config().toMatchObject({ provider: 'custom', holdMessages: true })
    await config().not.toHaveProperty('model')
    await page.keyboard.press('Escape')
    await agent.getByRole('button', { name: 'Stop' }).click()
    await expect(agent.locator('[data-card-header]')).toContainText('Stopped')
  })

  await test.step("an external agent's snippet works, and a person releases the agent that it creates", async () => {
    await openSettings()
    await settings.getByLabel('Provider').selectOption('External MCP client')
    await settings.getByRole('switch', { name: 'Allow workspace editing' }).click()
    await page.keyboard.press('Escape')
    await agent.getByRole('button', { name: 'Make a token' }).click()
    const { url, headers } = JSON.parse(await agent.locator('pre').innerText()).mcpServers.wireroom
    const client = await AgentClient.connect({ url, token: headers.Authorization.replace('Bearer ', '') })
    const helper = {
      op: 'create',
      ref: 'h',
      kind: 'agent',
      label: 'Helper',
      config: { provider: 'external' },
    }
    await client.call('canvas_apply', { ops: [helper] })
    await client.close()

    await (await goTo(page, 'Helper')).getByRole('button', { name: 'Settings' }).click()
    await expect(page.getByText('Created by Reviewer')).toBeVisible()
    await page.getByRole('button', { name: 'Release' }).click()
    await expect(page.getByText('Created by Reviewer')).toBeHidden()
    await expect
      .poll(async () => (await wireroom.canvas()).nodes.filter(({ boundTo }) => boundTo))
      .toEqual([])
  })
})
