import type { Locator, Page } from '@playwright/test'
import { writeIn } from '../support/canvas.ts'
import { addNode, card, expect, expectSaveState, goTo, test } from '../support/page.ts'

test.use({ start: { files: { '../home/.bashrc': `PS1='$ '` } } })

const undo = (page: Page) => page.keyboard.press('ControlOrMeta+z')

async function leave(page: Page, node: Locator): Promise<void> {
  await expect(node.getByRole('textbox')).toBeFocused()
  await page.keyboard.press('Shift+Escape')
}

async function deleteFromMenu(page: Page, label: string): Promise<void> {
  await (await goTo(page, label)).getByRole('button', { name: 'Node menu' }).click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
}

/** Leaves the pointer on the toast's Undo, which keeps the toast from going. */
async function confirmDeletion(question: Locator): Promise<void> {
  await question.getByRole('button', { name: 'Delete' }).click()
  await question.page().getByRole('button', { name: 'Undo' }).hover()
}

test("undo and delete spare other people's work, and can be taken back", async ({ people }) => {
  const owner = await people.owner()
  const guest = await people.invite('editor', 'Guest', { machineAccess: true })
  const note = await addNode(owner, 'Sticky Note')

  await test.step('typing is undone from outside its note, and from inside it later', async () => {
    await leave(owner, note)
    await writeIn(owner, 'Sticky Note', 'Mine.')
    await undo(owner)
    await expect(note).toContainText('Click to write')
    await owner.keyboard.press('ControlOrMeta+Shift+z')
    await note.getByText('Mine.').click()
    await expect(note.getByRole('textbox')).toBeFocused()
    await undo(owner)
    await expect(note).not.toContainText('Mine.')
    await owner.keyboard.press('ControlOrMeta+y')
    await leave(owner, note)
    await expect(note).toContainText('Mine.')
  })

  await test.step('a note that a colleague wrote in stays, with their words', async () => {
    await expect(await goTo(guest, 'Sticky Note')).toContainText('Mine.')
    await writeIn(guest, 'Sticky Note', ' Theirs.')
    await expect(note).toContainText('Mine. Theirs.')
    await undo(owner)
    await undo(owner)
    await expect(owner.getByText(/“Sticky Note” .*, so your undo did not delete it/)).toBeVisible()
    await expect(note.locator('[data-card-body]')).toHaveText('Theirs.')
  })

  await test.step('deleting asks if someone is inside, tells them, and offers an undo', async () => {
    await card(guest, 'Sticky Note').getByText('Theirs.').click()
    await expect(note.getByRole('img', { name: 'Guest' })).toBeVisible()
    await deleteFromMenu(owner, 'Sticky Note')
    const question = owner.getByRole('dialog', { name: 'Delete “Sticky Note”?' })
    await expect(question).toContainText('is being used by Guest')
    await Promise.all([
      confirmDeletion(question),
      expect(guest.getByText('Someone deleted “Sticky Note”.')).toBeVisible(),
    ])
    await owner.getByRole('button', { name: 'Undo' }).click()
    await expect(card(guest, 'Sticky Note')).toContainText('Theirs.')
  })

  const terminal = await addNode(owner, 'Terminal')

  await test.step('undo does not end a Terminal that someone is using', async () => {
    await leave(owner, terminal)
    const theirs = await goTo(guest, 'Terminal')
    await expect(theirs).toHaveAttribute('data-state', 'idle')
    await theirs.locator('.xterm-screen').click()
    await expect(theirs.getByRole('textbox')).toBeFocused()
    await guest.keyboard.type('echo $((6 * 7))-kept; sleep 600\n')
    await leave(guest, theirs)
    await expect(terminal.locator('[data-card-header]')).toContainText('sleep 600')
    await undo(owner)
    await expect(owner.getByText(/“Terminal” is running .*so your undo did not delete it/)).toBeVisible()
  })

  await test.step('on a phone, deleting it asks first, and Undo returns its scrollback', async () => {
    await owner.setViewportSize({ width: 360, height: 740 })
    await deleteFromMenu(owner, 'Terminal')
    const question = owner.getByRole('dialog', { name: 'Delete “Terminal”?' })
    await expect(question).toContainText('sleep 600')
    await confirmDeletion(question)
    await expect(card(guest, 'Terminal')).toBeHidden()
    await expectSaveState(owner, 'saved')
    await owner.getByRole('button', { name: 'Undo' }).click()
    await expect(card(guest, 'Terminal')).toHaveAttribute('data-state', 'idle')
    await expect(card(guest, 'Terminal').locator('.xterm-rows')).toContainText('42-kept')
  })
})
