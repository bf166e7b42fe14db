import { openChip } from '../support/canvas.ts'
import { needs } from '../support/needs.ts'
import { card, expect, test } from '../support/page.ts'

test.use({ start: { files: { 'schema.sql': 'create table kept;\n' } } })
test.skip(!needs('bwrap'))

test('a person sandboxes an agent, and the chip says when the kernel protects its file', async ({
  wireroom,
  people,
}) => {
  await wireroom.build(
    {
      Builder: { kind: 'agent', provider: 'custom', command: 'cat' },
      Schema: { kind: 'file', path: 'schema.sql' },
    },
    'Builder - Schema',
  )
  const owner = await people.owner()
  const builder = card(owner, 'Builder')
  const mark = builder.getByText('Sandbox', { exact: true })
  await builder.getByRole('button', { name: 'Settings' }).click()
  const settings = owner.getByRole('dialog', { name: 'Settings of Builder' })
  await settings.getByRole('switch', { name: 'Run in a sandbox' }).click()
  await expect(settings).toContainText('it is not in its sandbox yet')
  await expect(mark).toBeHidden()
  await settings.getByRole('button', { name: 'Restart' }).click()
  await expect(mark).toBeVisible()
  await owner.keyboard.press('Escape')

  const popover = await openChip(owner, 'Builder', 'Schema')
  await popover.getByRole('switch').click()
  const kernel = popover.getByRole('listitem').filter({ hasText: 'Kernel' })
  await expect(kernel.getByLabel('Not in force')).toBeVisible()
  await popover.getByRole('button', { name: 'Restart the agent' }).click()
  await expect(kernel.getByLabel('In force', { exact: true })).toBeVisible()
})
