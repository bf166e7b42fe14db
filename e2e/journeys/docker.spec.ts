import { createAt, cut, openChip, wire } from '../support/canvas.ts'
import { ContainerEngine, enginePrograms, idleAfter, testImage } from '../support/container-engine.ts'
import { needs } from '../support/needs.ts'
import { addNode, test as base, expect, goTo, openPanel } from '../support/page.ts'

const test = base.extend<{ engine: ContainerEngine }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  engine: async ({}, use) => {
    const engine = await ContainerEngine.create()
    await use(engine)
    await engine.dispose()
  },
  // So that the Node suggests this test's engine, whatever else the machine has.
  start: ({ engine }, use) => use({ env: { DOCKER_HOST: `unix://${engine.socket}` } }),
})
test.skip(!needs(...enginePrograms))

test('a person and an agent work in a container through a Docker Node', async ({
  wireroom,
  people,
  engine,
}) => {
  const { refs } = await wireroom.batch(createAt(0, 0, 'Builder', 'agent', { provider: 'external' }))
  const page = await people.owner()
  const docker = await addNode(page, 'Docker')
  const node = await docker.getAttribute('data-node-id')
  await wireroom.batch({ op: 'rename', node, label: 'Engine' }, { op: 'place', node, box: { x: 620, y: 0 } })
  await goTo(page, 'Engine')
  const button = (name: string) => docker.getByRole('button', { name, exact: true })
  const operations = docker.getByRole('region', { name: 'Operations' })

  await test.step('a person confirms the socket, and the Node waits for its engine', async () => {
    await expect(docker.getByLabel('Socket', { exact: true })).toHaveValue(engine.socket)
    await button('Connect').click()
    await expect(docker.locator('[data-card-body]')).toContainText('Start Docker or Podman')
    await engine.start()
    await expect(docker.getByRole('navigation')).toContainText('busybox')
  })

  await test.step('they create a container, follow its log and run a command', async () => {
    await button('New container').click()
    await page.getByRole('dialog').getByLabel('Name').fill('web')
    await page.getByRole('dialog').getByLabel('Command').fill(idleAfter('echo "$WORD"'))
    await page.getByRole('dialog').getByLabel('Variables').fill('WORD=<b>listening</b>')
    await page.getByRole('button', { name: 'Create and start' }).click()
    await expect(docker.getByRole('region', { name: 'Log' })).toHaveText('<b>listening</b>')
    await docker.getByLabel('Command').fill('echo $((6 * 7))')
    await page.keyboard.press('Enter')
    await expect(operations.getByText('42', { exact: true })).toBeVisible()
  })

  await test.step('an agent stops it once a person approves, and that shows as it happens', async () => {
    const agent = await wireroom.actAs(refs.Builder)
    const tools = async () => (await agent.toolNames()).filter((name) => name.startsWith('docker_'))
    const stop = () => agent.operate(node, 'docker_control', { container: 'web', action: 'stop' })
    await wire(page, 'Builder', 'Engine')
    await expect.poll(tools).toHaveLength(1)
    expect((await stop()).error.code).toBe('no_connector')

    const popover = await openChip(page, 'Builder', 'Engine')
    await popover.getByRole('checkbox', { name: 'docker-control' }).click()
    await popover.getByRole('button', { name: 'Ask first: docker-control' }).click()
    await page.keyboard.press('Escape')
    await expect
      .poll(async () => JSON.stringify(await agent.mcp.listTools()))
      .toContain('A person must approve')
    const stopping = stop()
    await (await openPanel(page, 'Inbox')).getByRole('button', { name: 'Approve' }).click()
    await stopping
    await expect(operations).toContainText('Builder stopped web')
    await expect(docker.getByRole('button', { name: /^web exited/ })).toBeVisible()
    await engine.podman('run', '--name=worker', testImage, 'sh', '-c', 'exit 3').catch(() => {})
    await expect(button('worker exited (3)')).toBeVisible()
    await cut(page, 'Builder', 'Engine')
    await expect.poll(tools).toEqual([])
  })
})
