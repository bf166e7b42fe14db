import type { Locator } from '@playwright/test'
import {
  addNode,
  card,
  connectionErrors,
  expect,
  expectSaveState,
  goTo,
  opened,
  test,
} from '../support/page.ts'

async function enter(note: Locator): Promise<Locator> {
  await note.locator('[data-card-body]').click({ position: { x: 250, y: 190 } })
  await expect(note.getByRole('textbox')).toBeFocused()
  return note.getByRole('textbox')
}

test('two people and an agent write one Sticky Note', async ({ wireroom, people }) => {
  const owner = await people.owner()
  const guest = await people.invite('editor', 'Guest')
  await expect(owner.getByRole('heading', { name: 'Start with an agent' })).toBeVisible()
  const mine = await addNode(owner, 'Sticky Note')
  await expect(owner.getByRole('heading', { name: 'Start with an agent' })).toBeHidden()
  const theirs = await goTo(guest, 'Sticky Note')

  const note = (await mine.getAttribute('data-node-id')) ?? ''
  const { Builder } = await wireroom.build({ Builder: 'agent' })
  await wireroom.batch({ op: 'connect', a: Builder, b: note })
  const agent = await wireroom.actAs(Builder)
  const stored = () => expect.poll(async () => (await agent.call('note_read', { node: note })).text)

  await test.step('one sees it rendered while the other types', async () => {
    await enter(mine)
    await owner.keyboard.type('# Plan\nfirst')
    await expect(theirs.getByRole('heading', { name: 'Plan' })).toBeVisible()
    await stored().toBe('# Plan\nfirst')
  })

  await test.step("both are inside, and undo leaves the other's typing", async () => {
    await enter(theirs)
    await guest.keyboard.insertText(' second')
    await expect(mine.locator('.cm-ySelectionInfo')).toHaveText('Guest')
    await stored().toBe('# Plan\nfirst second')
    await expect(mine).toContainText('second')
    await owner.keyboard.press('ControlOrMeta+Home')
    await owner.keyboard.type('! ')
    await stored().toBe('! # Plan\nfirst second')
    await guest.keyboard.press('ControlOrMeta+z')
    await stored().toBe('! # Plan\nfirst')
    await guest.keyboard.press('Shift+Escape')
    await expect(mine.locator('.cm-ySelectionInfo')).toBeHidden()
  })

  await test.step("typing lands in the right place after an agent's CRLF", async () => {
    await agent.call('note_write', { node: note, mode: 'replace', text: 'one\r\ntwo\r\nthree' })
    await expect(mine).toContainText('three')
    await owner.keyboard.press('ControlOrMeta+End')
    await owner.keyboard.type('!')
    await stored().toMatch(/^one\r?\ntwo\r?\nthree!$/)
  })

  await test.step('past the limit, a paste is refused whole', async () => {
    await owner.keyboard.insertText('x'.repeat(64_000))
    await expect(owner.getByText('the limit is 64,000 characters')).toBeVisible()
    await owner.keyboard.type('?')
    await stored().toMatch(/three!\?$/)
  })

  await test.step('markup stays text, and an image is not loaded', async () => {
    const text = '<b>bold</b> ![Chart](https://example.invalid/chart.png) [run](javascript:void(0))'
    await agent.call('note_write', { node: note, mode: 'replace', text })
    await expect(theirs).toContainText('<b>bold</b> Chart run')
    await expect(theirs.getByRole('link')).toHaveText(['Chart'])
    await expect(theirs.locator('img, b')).toHaveCount(0)
  })

  await test.step('typing that no longer fits is kept, and saved once someone else makes room', async () => {
    people.tolerate(connectionErrors)
    await owner.context().setOffline(true)
    await expectSaveState(owner, 'offline')
    await expect(owner.getByText('You are offline.')).toBeVisible()
    await owner.keyboard.press('ControlOrMeta+Home')
    await owner.keyboard.insertText('Kept. '.repeat(100))
    const { text } = await agent.call('note_read', { node: note })
    await agent.call('note_write', { node: note, text: 'filler\n'.repeat(9100) })
    await owner.context().setOffline(false)
    await expect(owner.getByText('A Sticky Note holds 64,000 characters at most.')).toBeVisible()
    await expectSaveState(owner, 'offline')

    await agent.call('note_write', { node: note, mode: 'replace', text })
    await stored().toBe('Kept. '.repeat(100) + text)
    await expectSaveState(owner, 'saved')
  })

  await test.step('a colour is picked from inside the card', async () => {
    await theirs.getByRole('button', { name: 'Settings' }).click()
    await guest.getByRole('radio', { name: 'green' }).check()
    await expect(mine.locator('[data-color]')).toHaveAttribute('data-color', 'green')
    // A key pressed in the popover is not the Canvas's.
    await guest.keyboard.press('Delete')
    await guest.keyboard.press('Escape')
    await expect(guest.getByRole('dialog')).toBeHidden()
    await expect(theirs).toBeVisible()
  })
})

test('edits made offline outlive the tab and merge, and undo is per person', async ({ wireroom, people }) => {
  people.tolerate(connectionErrors)
  await wireroom.build({ Plan: { kind: 'note', text: 'Agreed.' } })
  const owner = await people.owner()
  const guest = await people.invite('editor', 'Guest')
  const labels = () =>
    expect.poll(async () => (await wireroom.canvas()).nodes.map(({ label }) => label).sort())

  await test.step('"Saved" waits for the server', async () => {
    await enter(card(owner, 'Plan'))
    await wireroom.whilePaused('sync', async () => {
      await owner.keyboard.type(' Held.')
      await expectSaveState(owner, 'saving')
    })
    await expectSaveState(owner, 'saved')
  })

  await wireroom.crash()
  await expect(
    owner.getByText('Wireroom cannot be reached. If it has stopped, start it again.'),
  ).toBeVisible()
  await owner.keyboard.type(' Mine.')
  await addNode(owner, 'Sticky Note')
  await expectSaveState(owner, 'offline')
  await enter(card(guest, 'Plan'))
  await guest.keyboard.press('ControlOrMeta+Home')
  await guest.keyboard.type('Theirs. ')
  await guest.keyboard.press('Shift+Escape')
  const address = owner.url()
  await owner.goto('about:blank')

  await wireroom.start()
  await expectSaveState(guest, 'saved')
  await labels().toEqual(['Plan'])
  await owner.goto(address)
  await opened(owner)
  await labels().toEqual(['Plan', 'Sticky Note'])
  await expect(card(guest, 'Plan')).toContainText('Theirs. Agreed. Held. Mine.')

  await test.step("undo brings a note back with its text, and leaves the other's later edit", async () => {
    await (await goTo(owner, 'Plan')).locator('[data-card-header]').click()
    await owner.keyboard.press('Delete')
    await expect(card(guest, 'Plan')).toBeHidden()
    await addNode(guest, 'Sticky Note')
    await labels().toEqual(['Sticky Note', 'Sticky Note 2'])
    await owner.keyboard.press('ControlOrMeta+z')
    await labels().toEqual(['Plan', 'Sticky Note', 'Sticky Note 2'])
    await expect(card(owner, 'Plan')).toContainText('Theirs. Agreed. Held. Mine.')
  })
})

test('a deleted note is restored, or deleted for good, from Recently deleted', async ({
  wireroom,
  people,
}) => {
  const ids = await wireroom.build({
    Plan: {
      kind: 'note',
      text: 'Ship on Friday, once the importer has been tried on the three largest customers',
    },
    Keys: { kind: 'note', text: 'hunter2' },
  })
  await wireroom.batch(...Object.values(ids).map((node) => ({ op: 'delete', node })))
  const page = await people.owner()
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('Recently deleted')
  await page.getByRole('option', { name: 'Recently deleted…' }).click()
  const row = (name: string) => page.getByRole('listitem', { name })
  await row('Keys').getByRole('button', { name: 'Delete for good' }).click()
  await row('Keys').getByRole('button', { name: 'Delete for good now' }).click()
  await row('Plan').getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByText('No note has been deleted lately.')).toBeVisible()
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click()
  await expect(await goTo(page, 'Plan')).toContainText('Ship on Friday')
})
