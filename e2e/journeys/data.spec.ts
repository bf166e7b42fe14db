import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { copiesIn, pressSignOut } from '../support/account.ts'
import { run } from '../support/command.ts'
import { card, connectionErrors, expect, expectSaveState, opened, test } from '../support/page.ts'
import { repository } from '../support/wireroom.ts'

const kept = join(repository, 'packages/rules/src/transfer/fixtures/version-1.json')

async function downloaded(page: Page, click: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), click()])
  return readFileSync(await download.path(), 'utf8')
}

async function chosen(page: Page, file: string) {
  const chooser = page.waitForEvent('filechooser')
  await page.keyboard.press('Control+k')
  await page.getByRole('dialog').getByRole('combobox').fill('import')
  await page.getByRole('option', { name: 'Import a Canvas' }).click()
  await (await chooser).setFiles(file)
  return page.getByRole('dialog', { name: /^Import/ })
}

test('a Canvas is imported and exported, and a restore leaves the page its copy', async ({
  wireroom,
  people,
}) => {
  people.tolerate(connectionErrors)
  people.tolerate(/status of 401/)
  const page = await people.owner()
  const backup = join(wireroom.root, 'backup.tar.gz')
  await wireroom.build({ Earlier: 'note' })
  expect((await run(wireroom, 'backup', backup, '--data', wireroom.data)).code).toBe(0)

  await test.step('an import shows what it will add first', async () => {
    const dialog = await chosen(page, kept)
    await expect(dialog).toContainText('2 Coding Agents')
    await expect(dialog.getByRole('listitem').first()).toContainText('touch started')
    expect((await wireroom.canvas()).nodes).toHaveLength(1)
    await dialog.getByRole('button', { name: 'Add to the Canvas' }).click()
    await expect(card(page, 'Checker')).toBeVisible()
    await expect(page.locator('[data-shape-type=geo]').getByText('Ships on Friday')).toBeVisible()
    await expect.poll(async () => (await wireroom.canvas()).nodes).toHaveLength(8)
    await expectSaveState(page, 'saved')
  })

  await page.getByRole('button', { name: 'project' }).click()
  const exported = await downloaded(page, () =>
    page.getByRole('menuitem', { name: 'Export the Canvas' }).click(),
  )
  expect(exported).toBe((await run(wireroom, 'export', '--data', wireroom.data)).stdout)

  await wireroom.stop()
  renameSync(wireroom.data, `${wireroom.data}-old`)
  const { stdout } = await run(wireroom, 'restore', backup, '--data', wireroom.data, '--json')
  await wireroom.start()
  const heading = (name: string) => page.getByRole('heading', { name })
  const save = () => page.getByRole('button', { name: 'Download this copy' }).click()

  await test.step('the open page is signed out, and offered its copy', async () => {
    await expect(heading('This browser holds an older Canvas')).toBeVisible()
    expect(await downloaded(page, save)).toBe(exported)
  })

  await test.step('the offer outlasts signing in again, and nothing merges back', async () => {
    await page.goto(wireroom.url + JSON.parse(stdout).signIns[0].path)
    await expect(heading('This Workspace was restored from a backup')).toBeVisible()
    expect(await downloaded(page, save)).toBe(exported)
    await page.getByRole('button', { name: 'Continue', exact: true }).click()
    await opened(page)
    await expect(page.getByText('A restore paused all agents.')).toBeVisible()
    await expectSaveState(page, 'saved')
    expect((await wireroom.canvas()).nodes).toMatchObject([{ label: 'Earlier' }])
    await expect.poll(() => copiesIn(page)).toHaveLength(1)
  })

  await test.step('signing out asks about the copy of a Workspace that was deleted since', async () => {
    const { id } = await wireroom.api('POST /api/workspaces', { name: 'Shop' })
    await page.goto(`/?w=${id}`)
    await opened(page)
    await page.goto(`/?w=${wireroom.workspace}`)
    await opened(page)
    await wireroom.api(`DELETE /api/workspaces/${id}`, { name: 'Shop' })
    await pressSignOut(page)
    await expect(page.getByText('This browser holds an older Canvas.')).toBeVisible()
    await page.getByRole('button', { name: 'Delete and sign out' }).click()
    await expect(heading('You are signed out')).toBeVisible()
    expect(await copiesIn(page)).toEqual([])
  })
})
