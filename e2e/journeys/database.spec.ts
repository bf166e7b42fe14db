import { readFileSync } from 'node:fs'
import { chip, createAt, openChip, wire, zoomToFit } from '../support/canvas.ts'
import { databasePassword, postgresPrograms, startPostgres } from '../support/database-servers.ts'
import { needs } from '../support/needs.ts'
import { addNode, card, expect, expectSaveState, goTo, opened, openPanel, test } from '../support/page.ts'

test.skip(!needs(...postgresPrograms), 'PostgreSQL is not installed')

const withServer = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  postgres: async ({}, use) => {
    const server = await startPostgres()
    await use(server)
    await server.dispose()
  },
})

withServer(
  'an agent that alone is wired to PostgreSQL answers for another, within what people allow',
  async ({ wireroom, people, postgres }) => {
    const { refs } = await wireroom.batch(
      createAt(0, 0, 'Main', 'agent', { provider: 'external' }),
      createAt(0, 1, 'Analyst', 'agent', { provider: 'external' }),
      { op: 'connect', a: '$Main', b: '$Analyst' },
      { op: 'grant', agent: '$Main', node: '$Analyst', connectors: ['agent-delegate'] },
    )
    const page = await people.stranger()
    const received: string[] = []
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => received.push(String(payload))),
    )
    await page.goto(wireroom.signInUrl)
    await expect(card(await opened(page), 'Analyst')).toBeVisible()

    const database = await addNode(page, 'Database', (form) =>
      form.getByRole('button', { name: 'Add database' }).click(),
    )
    const node = await database.getAttribute('data-node-id')
    await wireroom.batch({ op: 'rename', node, label: 'Shop' }, { op: 'place', node, box: { x: 620, y: 40 } })
    await goTo(page, 'Shop')
    const result = database.getByRole('region', { name: 'Result' })
    async function run(sql: string) {
      await database.getByRole('textbox', { name: 'SQL' }).fill(sql)
      await page.keyboard.press('Control+Enter')
      await expect(result.locator('pre').first()).toHaveText(sql)
    }

    await test.step('a person connects it', async () => {
      await database.getByLabel('URL').fill(postgres.url.replace('@127', 'wrong@127'))
      await database.getByRole('button', { name: 'Connect' }).click()
      await expect(database.getByRole('alert')).toContainText('refused the user name or password')
      await expect(database.getByRole('alert')).not.toContainText('keeps trying')
      await database.getByRole('button', { name: 'Settings' }).click()
      const settings = page.getByRole('dialog', { name: 'Settings of Shop' })
      await settings.getByLabel('URL').fill(postgres.url)
      await settings.getByRole('button', { name: 'Connect', exact: true }).click()
      await settings.getByRole('button', { name: 'Test connection' }).click()
      await expect(settings).toContainText(/PostgreSQL [\d.]+ answers at 127/)
      await page.keyboard.press('Escape')
      await expect(database).toContainText('Signed in as a superuser')
    })

    await test.step('they fill it, browse it, export from it and cancel a query', async () => {
      await run(
        `CREATE TABLE orders AS SELECT n AS id, (n * 1.25)::numeric(9, 2) AS total, NULLIF('=<b>' || n % 3, '=<b>2') AS note FROM generate_series(1, 20000) n`,
      )
      await expect(result.getByRole('alert')).toContainText('Tick “Allow writes”')
      await database.getByRole('checkbox', { name: 'Allow writes' }).click()
      await database.getByRole('button', { name: 'Run', exact: true }).click()
      await database.getByRole('button', { name: 'orders', exact: true }).click()
      await expect(database.getByRole('navigation', { name: 'Tables' })).toContainText('numeric(9,2)')
      await expect(result).toContainText('20,000 rows changed')
      await run('ALTER TABLE orders ALTER total TYPE numeric(10, 2)')
      await expect(database.getByRole('navigation', { name: 'Tables' })).toContainText('numeric(10,2)')
      await expect(result).toContainText('done ·')
      await database.getByRole('checkbox', { name: 'Allow writes' }).click()

      await run('SELECT * FROM orders ORDER BY id')
      await expect(result).toContainText(/10,000 rows.*more were left out/)
      await result.getByRole('gridcell', { name: '=<b>1' }).first().click()
      await page.keyboard.press('ArrowLeft')
      await expect(result.locator('pre').last()).toHaveText('1.25')
      await page.mouse.wheel(0, 1_000_000)
      await expect(result.getByRole('gridcell', { name: '12500.00' })).toBeInViewport()
      expect(await result.getByRole('row').count()).toBeLessThan(60)

      const [download] = await Promise.all([
        page.waitForEvent('download'),
        result.getByRole('button', { name: 'Export CSV' }).click(),
      ])
      const lines = readFileSync(await download.path(), 'utf8').split('\r\n')
      expect([lines.length, lines[1], lines[2]]).toEqual([10_002, `1,1.25,"'=<b>1"`, '2,2.50,'])

      await run('SELECT pg_sleep(250)')
      await result.getByRole('button', { name: 'Cancel' }).click()
      await expect(result.getByRole('alert')).toContainText('cancelled the query')
    })

    const guest = await people.invite('viewer', 'Guest')
    const [main, analyst] = [await wireroom.actAs(refs.Main), await wireroom.actAs(refs.Analyst)]
    const tools = async (agent) => (await agent.toolNames()).filter((name) => name.startsWith('db_'))
    const call = async (operation: string, sql: string) => {
      const tool = async () => (await tools(analyst)).find((name) => name.startsWith(operation))
      await expect.poll(tool).toBeDefined()
      return analyst.call(await tool(), { sql })
    }

    await test.step('the question is delegated, and everyone sees the query and its rows', async () => {
      await wire(page, 'Analyst', 'Shop')
      await (await openChip(page, 'Analyst', 'Shop')).getByRole('checkbox', { name: 'db-read-query' }).click()
      await page.keyboard.press('Escape')
      await expectSaveState(page, 'saved')
      expect((await main.operate(node, 'db_read_query', { sql: 'SELECT 1' })).error.code).toBe('no_connector')

      const delegation = main.operate(refs.Analyst, 'agent_delegate', { text: 'What have we sold?' })
      const question = async () => (await analyst.call('messages_read')).messages[0]
      let asked = await question()
      await expect.poll(async () => (asked ??= await question())).toBeDefined()
      const { rows } = await call('db_read_query', 'SELECT sum(total) AS sold FROM orders')
      await analyst.call('message_send', { to: refs.Main, text: rows[0][0], replyTo: asked.id })
      expect((await delegation).reply).toBe('250012500.00')
      expect(await tools(main)).toEqual([])

      await goTo(guest, 'Shop')
      for (const each of [page, guest]) {
        await expect(card(each, 'Shop').getByRole('region', { name: 'Result' })).toContainText(
          /Analyst.*SELECT sum\(total\).*250012500\.00/,
        )
      }
      await expect(card(guest, 'Shop').getByRole('textbox', { name: 'SQL' })).toHaveCount(0)
    })

    await test.step('its DELETE is refused, until a person approves that very statement', async () => {
      const sql = 'DELETE FROM orders WHERE id > 5'
      expect((await call('db_read_query', sql)).error.code).toBe('forbidden')
      await expect(result).toContainText(/refused.*DELETE FROM orders/)

      const popover = await openChip(page, 'Analyst', 'Shop')
      await popover.getByRole('checkbox', { name: 'db-run-query' }).click()
      await popover.getByRole('button', { name: 'Ask first: db-run-query' }).click()
      await page.keyboard.press('Escape')
      await expect
        .poll(async () => JSON.stringify(await analyst.mcp.listTools()))
        .toContain('A person must approve')
      const deletion = call('db_run_query', sql)
      const inbox = await openPanel(page, 'Inbox')
      await expect(inbox.getByText(sql, { exact: true })).toBeVisible()
      expect((await call('db_read_query', 'SELECT count(*) FROM orders')).rows).toEqual([[20_000]])
      await inbox.getByRole('button', { name: 'Approve' }).click()
      expect(await deletion).toMatchObject({ changed: 19_995 })
      await expect(result).toContainText('19,995 rows changed')
    })

    await test.step('the rows that a person asked for stay, however many queries others run', async () => {
      await goTo(page, 'Shop')
      await run('SELECT 6 * 7 AS mine')
      await expect(result.getByRole('gridcell', { name: '42' })).toBeVisible()
      await page.keyboard.press('Shift+Escape')
      await expect(database).toHaveAttribute('data-active', 'false')
      for (let count = 0; count < 21; count++) await call('db_read_query', `SELECT ${count} AS theirs`)
      await expect(card(guest, 'Shop')).toContainText('SELECT 20 AS theirs')
      await expect(result).toContainText(/20 newer.*SELECT 6 \* 7.*42/)
      await result.getByRole('button', { name: '20 newer' }).click()
      await expect(result).toContainText('SELECT 20 AS theirs')
    })

    await test.step("Delete on the wire takes the running agent's tools", async () => {
      await zoomToFit(page)
      const changes = analyst.listChanges
      await chip(page, 'Analyst', 'Shop').click()
      await page.keyboard.press('Escape')
      await page.keyboard.press('Delete')
      await expect.poll(() => analyst.listChanges).toBeGreaterThan(changes)
      expect(await tools(analyst)).toEqual([])
      expect((await analyst.operate(node, 'db_read_query', { sql: 'SELECT 1' })).error.code).toBe(
        'unreachable',
      )
    })

    expect(received.join()).toContain('250012500.00')
    expect(received.join() + (await page.content())).not.toContain(
      databasePassword.slice(0, 5).replace('/', '%2F'),
    )
  },
)
