// What changes while a page is offline: its person's role, and the note that they are writing in.
import type { Page } from '@playwright/test'
import { copiesIn } from '../support/account.ts'
import { accessibilityFaults } from '../support/axe.ts'
import { writeIn } from '../support/canvas.ts'
import {
  card,
  connectionErrors,
  expect,
  expectSaveState,
  goTo,
  opened,
  openPanel,
  test,
} from '../support/page.ts'

async function goOffline(page: Page): Promise<void> {
  await expectSaveState(page, 'saved')
  await page.waitForFunction(() => performance.getEntriesByName('views-loaded').length > 0)
  await page.context().setOffline(true)
  await expectSaveState(page, 'offline')
}

/** As on a slow disk: no write to the browser's copy of the Canvas ends before the page does. */
function stallCopy(page: Page): Promise<void> {
  return page.evaluate(async () => {
    const { name } = (await indexedDB.databases()).find(({ name }) => name.startsWith('wireroom/'))
    const opening = indexedDB.open(name)
    await new Promise((opened) => opening.addEventListener('success', opened))
    const store = opening.result.transaction('updates', 'readwrite').objectStore('updates')
    const stall = () => store.count().addEventListener('success', stall)
    stall()
  })
}

async function showLostEdits(page: Page, why: string) {
  await expect(page.getByRole('status').filter({ hasText: 'were not saved' })).toContainText(why)
  await page.getByRole('button', { name: 'Show them' }).click()
  return page.getByRole('dialog', { name: 'Edits that were not saved' })
}

test.beforeEach(({ people }) => people.tolerate(connectionErrors))

test('edits that a change of role overtook are listed, and never sent', async ({ wireroom, people }) => {
  people.tolerate(/status of 401.*\/api\/me/)
  await wireroom.build({ Plan: { kind: 'note', text: 'Agreed.' }, Old: 'note' })
  const guest = await people.invite('editor', 'Guest')
  const { members } = await wireroom.api('GET W/members')
  const member = `W/members/${members.find(({ name }) => name === 'Guest').id}`
  const topBar = guest.getByRole('banner')

  await test.step('a viewer is one at once, and can copy out what was not kept', async () => {
    await goOffline(guest)
    await writeIn(guest, 'Plan', ' Unsent.')
    await (await goTo(guest, 'Old')).locator('[data-card-header]').click()
    await guest.keyboard.press('Delete')
    await expect(card(guest, 'Old')).toBeHidden()
    await wireroom.api(`PATCH ${member}`, { role: 'viewer' })

    // For as long as the page cannot learn its new role, it must not say "Saved".
    await guest.route('/api/me', (route) => route.abort())
    await guest.evaluate(() => {
      const indicator = document.querySelector('[data-save-state]')
      const states = Object.assign(window, { states: [] }).states
      new MutationObserver(() => states.push(indicator.dataset.saveState)).observe(indicator, {
        attributes: true,
      })
    })
    await guest.context().setOffline(false)
    for (const _ of ['connected', 'refused', 'connected again']) await guest.waitForEvent('requestfailed')
    expect(await guest.evaluate('states')).not.toContain('saved')
    await guest.unrouteAll()

    await expect(topBar).toContainText('View only')
    await expect.poll(() => copiesIn(guest)).toEqual([])
    await guest.reload()
    await expect(guest.locator('[data-save-state]')).toHaveText('Up to date')
    const lost = await showLostEdits(guest, 'You were made a viewer')
    await expect(lost.getByRole('listitem')).toHaveText([
      /Writing in “Plan”CopyAgreed. Unsent./,
      'Deleting Nodes',
    ])
    expect(await accessibilityFaults(guest)).toEqual([])
    await lost.getByRole('button', { name: 'Discard all' }).click()
    await expect(guest.getByText('were not saved')).toBeHidden()
  })

  await test.step('made an editor again while offline, they replay nothing', async () => {
    await goOffline(guest)
    await wireroom.api(`PATCH ${member}`, { role: 'editor' })
    await guest.context().setOffline(false)
    await expect(guest.getByRole('button', { name: 'Add Sticky Note' })).toBeVisible()
    await opened(guest)
    expect((await wireroom.canvas()).nodes.map(({ label }) => label).sort()).toEqual(['Old', 'Plan'])
    await expect(await goTo(guest, 'Plan')).toContainText(/Agreed\.$/)
  })

  await test.step('removed while their page was closed, they keep their own words and no Canvas', async () => {
    await goOffline(guest)
    await stallCopy(guest)
    await writeIn(guest, 'Plan', ' Last words.')
    const address = guest.url()
    await guest.goto('about:blank')
    await wireroom.api(`DELETE ${member}`)
    await guest.context().setOffline(false)
    await guest.goto(address)
    await expect(await showLostEdits(guest, 'Your access ended')).toContainText('Agreed. Last words.')
    await expect.poll(() => copiesIn(guest)).toEqual([])
  })
})

test('an offline page opens its panels, and keeps writing whose note was deleted', async ({
  wireroom,
  people,
}) => {
  people.tolerate(/ChunkLoadError/)
  const { Plan } = await wireroom.build({ Plan: { kind: 'note', text: 'Agreed.' } })
  const page = await people.owner()
  await goOffline(page)

  await test.step('panels, forms and settings open', async () => {
    await expect(await openPanel(page, 'Access')).toContainText('Coding Agent')
    await page.getByRole('button', { name: 'Add Coding Agent', exact: true }).click()
    await page.getByRole('dialog').getByLabel('Name', { exact: true }).press('Escape')
    await expect(await openPanel(page, 'Manual')).toContainText('This could not be loaded')
  })

  await writeIn(page, 'Plan', ' Unsent.')
  await wireroom.batch({ op: 'delete', node: Plan })

  await test.step('what needed the server fills in when it is back', async () => {
    await page.getByRole('button', { name: 'Your account' }).click()
    await page.getByRole('menuitem', { name: 'Members' }).click()
    const settings = page.getByRole('dialog', { name: 'Settings' })
    await expect(settings).toContainText('Wireroom cannot be reached')
    await page.context().setOffline(false)
    await expect(settings.getByRole('button', { name: 'Leave' })).toBeVisible()
    await settings.getByRole('button', { name: 'Close' }).click()
    await expect(page.getByLabel('Search the manual')).toBeVisible()
  })

  await test.step('the writing becomes a note again', async () => {
    const lost = await showLostEdits(page, 'Someone deleted')
    await lost.getByRole('button', { name: 'Add as a note' }).click()
    await lost.getByRole('button', { name: 'Discard all' }).click()
    await expect(card(page, 'Recovered text')).toContainText('Agreed. Unsent.')
  })
})
