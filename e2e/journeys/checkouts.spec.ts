import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { hideClis } from '../support/agent-rig.ts'
import { chip, createAt, openChip, zoomToFit } from '../support/canvas.ts'
import { makeRepository, worktreeFolder } from '../support/git.ts'
import { card, expect, expectSaveState, test } from '../support/page.ts'

test.use({
  start: {
    files: { 'cart.ts': 'the main copy\n' },
    async prepare(wireroom) {
      await hideClis(wireroom)
      makeRepository(wireroom)
    },
  },
})

test('Nodes join the checkout of the agent that they are added from, or move to it from their wire', async ({
  wireroom,
  people,
}) => {
  const { refs } = await wireroom.batch(
    createAt(0, 0, 'Builder', 'agent', { provider: 'external' }),
    createAt(1, 0, 'Cart', 'file', { path: 'cart.ts' }),
    { op: 'connect', a: '$Builder', b: '$Cart' },
  )
  const page = await people.owner()
  const cart = card(page, 'Cart')
  await expect(cart).toContainText('the main copy')
  await expect(cart).not.toContainText('main checkout')

  await wireroom.api('POST W/worktrees', { name: 'fix' })
  for (const name of ['cart.ts', 'only-here.ts'])
    writeFileSync(join(worktreeFolder(wireroom.project, 'fix'), name), 'the worktree copy\n')
  await wireroom.batch({ op: 'configure', node: refs.Builder, config: { worktree: 'fix' } })

  await test.step('a wire between checkouts says so, and moves the Node', async () => {
    await expect(cart).toContainText('main checkout')
    await expect(chip(page, 'Builder', 'Cart')).toContainText('other checkout')
    const popover = await openChip(page, 'Builder', 'Cart')
    await popover.getByRole('button', { name: 'Move Cart to fix' }).click()
    await expect(cart).toContainText('wireroom/fix')
    await expect(cart).toContainText('the worktree copy')
    await expect(chip(page, 'Builder', 'Cart')).not.toContainText('other checkout')
    await page.keyboard.press('Escape')
  })

  await test.step('its settings move it back', async () => {
    await cart.getByRole('button', { name: 'Settings' }).click()
    await page.getByLabel('Worktree').selectOption('')
    await expect(cart).toContainText('the main copy')
    await page.keyboard.press('Escape')
  })

  await test.step("what is added from the agent's handle is in its worktree", async () => {
    for (const kind of ['Terminal', 'Git', 'Code']) {
      await zoomToFit(page)
      await page.getByRole('button', { name: 'Wire from Builder', exact: true }).press('Enter')
      await page.getByRole('menuitem', { name: kind, exact: true }).click()
      if (kind === 'Code') await page.getByRole('option', { name: 'only-here.ts' }).click()
      await expect(card(page, kind)).toBeAttached()
    }
    await expectSaveState(page, 'saved')
    const { nodes } = await wireroom.canvas()
    expect(Object.fromEntries(nodes.map(({ label, config }) => [label, config]))).toMatchObject({
      Terminal: { worktree: 'fix', sandbox: true },
      Git: { worktree: 'fix' },
      Code: { worktree: 'fix', path: 'only-here.ts' },
    })
  })
})

test("the template's Specification is in its Builder's worktree", async ({ wireroom, people }) => {
  const page = await people.owner()
  await page.getByRole('button', { name: 'Specification, Builder, Reviewer, Sticky Note' }).click()
  await page.getByLabel('What is to be built').fill('Greeting')
  await page.getByRole('button', { name: 'Add to the Canvas' }).click()
  await expect(card(page, 'Greeting')).toContainText('Draft')

  const { worktrees } = await wireroom.api('GET W/worktrees')
  const isIn = (folder: string) => existsSync(join(folder, 'docs/greeting.md'))
  expect([worktrees[0].path, wireroom.project].map(isIn)).toEqual([true, false])
  expect((await wireroom.activity()).filter(({ action }) => action === 'guardrail_alert')).toEqual([])
})
