import { openChip } from '../support/canvas.ts'
import { makeRepository } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { card, expect, test } from '../support/page.ts'

const server = `require('node:http').createServer((_, response) => response.end('Hello, ' + process.env.GREETED)).listen(3000)`

test.use({
  start: {
    files: {
      'schema.sql': 'create table kept;\n',
      'server.cjs': server,
      '.env': 'DB_PORT=5432\nCACHE_PORT=6379\n',
    },
    env: { GREETED: 'owner' },
    prepare: makeRepository,
  },
})
test.skip(!needs('bwrap'))

test('an owner guards a file of a running agent, lends it what it needs, and opens its page', async ({
  wireroom,
  people,
}) => {
  await wireroom.build(
    {
      Builder: { kind: 'agent', provider: 'custom', command: 'node server.cjs', worktree: 'shop' },
      Schema: { kind: 'file', path: 'schema.sql', worktree: 'shop' },
    },
    'Builder - Schema',
  )
  const owner = await people.owner()
  const builder = card(owner, 'Builder')
  const mark = builder.getByRole('button', { name: 'Sandbox' })
  await expect(mark).toBeVisible()

  const chip = await openChip(owner, 'Builder', 'Schema')
  await chip.getByRole('switch').click()
  await expect(
    chip.getByRole('listitem').filter({ hasText: 'Kernel' }).getByLabel('In force', { exact: true }),
  ).toBeVisible()
  await owner.keyboard.press('Escape')

  await owner.getByRole('button', { name: /^Inbox/ }).click()
  const offer = owner.getByRole('article', { name: /This project seems to need/ })
  await expect(offer.getByRole('textbox')).toHaveValue(/5432.*\n.*6379/)
  await offer.getByRole('textbox').fill('localhost:5432')
  await offer.getByRole('button', { name: 'Lend these' }).click()
  await owner.getByRole('button', { name: /^Inbox/ }).click()

  const greeting = async () => {
    const url = await builder.getByRole('link', { name: 'Open port 3000' }).getAttribute('href')
    return fetch(url ?? '').then(
      (response) => response.text(),
      () => '',
    )
  }
  await expect.poll(greeting).toBe('Hello, undefined')
  await mark.click()
  const panel = owner.getByRole('dialog', { name: 'Sandbox' })
  await expect(panel.getByRole('button', { name: /^Take back/ })).toHaveAccessibleName(
    'Take back localhost:5432',
  )
  await panel.getByLabel('What to lend').selectOption('variable')
  await panel.getByLabel('Which').fill('ABSENT')
  await panel.getByRole('button', { name: 'Lend and restart' }).click()
  await expect(panel.getByRole('alert')).toContainText('without the variable ABSENT')
  await panel.getByLabel('Which').fill('$GREETED')
  await panel.getByRole('button', { name: 'Lend and restart' }).click()
  await expect.poll(greeting).toBe('Hello, owner')

  await builder.getByRole('button', { name: 'Settings' }).click()
  const settings = owner.getByRole('dialog', { name: 'Settings of Builder' })
  await settings.getByRole('switch', { name: 'Run in a sandbox' }).click()
  await expect(settings).toContainText('it is still in the sandbox')
  await settings.getByRole('button', { name: 'Restart' }).click()
  await expect(mark).toBeHidden()
})
