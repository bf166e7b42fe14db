import { addNode, card, connectionErrors, expect, join, test } from '../support/page.ts'

test('a guest is invited, watches, is made an editor, and is removed', async ({ wireroom, people }) => {
  people.tolerate(/status of 40[134].*\/api\/(me|signin|invites)/)
  people.tolerate(/status of (401|422).*\/members/)
  people.tolerate(connectionErrors)
  await wireroom.build({ Plan: { kind: 'note', text: 'Ship it' } })
  const owner = await people.owner()
  const guest = await people.stranger()

  await test.step('a stranger, and a used sign-in link, are told what to do', async () => {
    await guest.goto('/')
    await expect(guest.getByRole('heading')).toHaveText('You are signed out')
    await guest.goto(wireroom.signInUrl)
    await expect(guest.getByRole('heading')).toHaveText('This link has expired or was already used')
    await expect(guest.getByRole('main')).toContainText('wireroom open')
  })

  const invitation = await test.step('the invitation warns of the shell, and is copied', async () => {
    await owner.getByRole('button', { name: 'Invite' }).click()
    const form = owner.getByRole('dialog', { name: 'Invite someone' })
    await expect(form).toContainText('in a sandbox')
    await expect(form).not.toContainText('shell')
    await form.getByLabel('Invite as').selectOption('Editor + machine access')
    await expect(form).toContainText("a shell on the runner's machine")
    await form.getByLabel('Invite as').selectOption('Viewer')
    await expect(form).not.toContainText('shell')
    await form.getByRole('button', { name: 'Create link' }).click()
    const link = await form.getByLabel('Invitation link').inputValue()

    // As on plain HTTP, and in a Safari that copies only while something is selected.
    await owner.evaluate(() => {
      Reflect.deleteProperty(Navigator.prototype, 'clipboard')
      const execute = document.execCommand.bind(document)
      document.execCommand = (command) => String(getSelection()) !== '' && execute(command)
    })
    await form.getByRole('button', { name: 'Copy' }).click()
    await owner.keyboard.press('Escape')
    await expect(form).toBeHidden()
    await owner.keyboard.press('ControlOrMeta+k')
    await owner.getByPlaceholder('Add or find anything').press('ControlOrMeta+v')
    await expect(owner.getByPlaceholder('Add or find anything')).toHaveValue(link)
    await owner.keyboard.press('Escape')
    return link
  })

  await test.step('a viewer sees everything, and is offered no change', async () => {
    await join(guest, invitation, 'Guest')
    await expect(owner.getByRole('banner').getByRole('img', { name: 'Guest' })).toBeVisible()
    await expect(guest.getByRole('banner')).toContainText('View only')
    await card(guest, 'Plan').getByText('Ship it').click()
    await expect(card(guest, 'Plan').getByRole('textbox')).toBeHidden()
    await expect(guest.getByRole('button', { name: /^(Add|Invite)/ })).toHaveCount(0)
    await guest.keyboard.press('ControlOrMeta+k')
    await expect(guest.getByRole('group', { name: 'Go to' })).toContainText('Plan')
    await expect(guest.getByRole('group', { name: 'Add' })).toBeHidden()
    await guest.keyboard.press('Escape')
  })

  await test.step('search looks inside notes, and lists what is there before what can be added', async () => {
    await owner.keyboard.press('ControlOrMeta+k')
    const [query, options] = [owner.getByPlaceholder('Add or find anything'), owner.getByRole('option')]
    await query.fill('ship it')
    await expect(options.first()).toHaveText('PlanShip it')
    await query.fill('sticky note')
    await expect(options).toContainText(['Plan', 'Sticky Note'])
    await expect(options.first()).toHaveAttribute('aria-selected', 'true')
    await owner.keyboard.press('Escape')
  })

  await test.step('a link that was used is no longer offered', async () => {
    await owner.getByRole('button', { name: 'Invite' }).click()
    const form = owner.getByRole('dialog', { name: 'Invite someone' })
    await form.getByRole('button', { name: 'Create link' }).click()
    const spent = await form.getByLabel('Invitation link').inputValue()
    const [{ id }] = (await wireroom.api('GET W/invites')).invites
    await wireroom.api(`DELETE W/invites/${id}`)
    await expect(form).toContainText('That link has been used or revoked')
    await form.getByRole('button', { name: 'Create link' }).click()
    await expect(form.getByLabel('Invitation link')).not.toHaveValue(spent)
    await owner.keyboard.press('Escape')
  })

  await test.step('a new name shows at once', async () => {
    await wireroom.api(`PATCH /api/workspaces/${wireroom.workspace}`, { name: 'Shop' })
    await expect(guest.getByRole('banner').getByRole('button', { name: 'Shop' })).toBeVisible()
    await expect(guest).toHaveTitle('Shop · Wireroom')
    await guest.getByRole('button', { name: 'Your account' }).click()
    await guest.getByRole('menuitem', { name: 'Account settings' }).click()
    await guest.getByLabel('Your name', { exact: true }).fill('Reviewer')
    await guest.keyboard.press('Enter')
    await guest.getByRole('button', { name: 'Close' }).click()
    await expect(owner.getByRole('banner').getByRole('img', { name: 'Reviewer' })).toBeVisible()
  })

  await owner.getByRole('button', { name: 'Your account' }).click()
  await owner.getByRole('menuitem', { name: 'Members' }).click()
  const member = owner.getByRole('listitem', { name: 'Reviewer' })

  await test.step('a new role needs no reload', async () => {
    await member.getByLabel('Role').selectOption('Editor')
    await expect(guest.getByRole('button', { name: 'Add Sticky Note' })).toBeVisible()
    await expect(card(guest, 'Plan')).toBeVisible()
    await addNode(guest, 'Sticky Note')
    await expect.poll(async () => (await wireroom.canvas()).nodes).toHaveLength(2)
  })

  await test.step('machine access is given and taken, with no reload either', async () => {
    await guest.getByRole('button', { name: 'Your account' }).click()
    await member.getByLabel('Role').selectOption('Editor + machine access')
    await expect(guest.getByRole('menu')).toContainText('You are an editor with machine access here')
    await member.getByLabel('Role').selectOption('Editor')
    await expect(guest.getByRole('menu')).toContainText('You are an editor here')
    await guest.keyboard.press('Escape')
  })

  await test.step('removal closes the Canvas, clears its copy, and the invitation is spent', async () => {
    const copies = () =>
      guest.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name).join())
    expect(await copies()).toContain(wireroom.workspace)
    await member.getByRole('button', { name: 'Remove' }).click()
    await member.getByRole('button', { name: 'Remove now' }).click()
    await expect(guest.getByRole('heading')).toHaveText('You no longer have access')
    await expect.poll(copies).not.toContain(wireroom.workspace)
    await guest.goto(invitation)
    await expect(guest.getByRole('heading')).toHaveText('This invitation cannot be opened')
  })

  await test.step('invited again, they leave by themselves, which the last owner cannot', async () => {
    await join(guest, (await wireroom.api('POST W/invites', { role: 'viewer' })).url, 'Back')
    await guest.getByRole('button', { name: 'Your account' }).click()
    await guest.getByRole('menuitem', { name: 'Members' }).click()
    for (const page of [guest, owner]) {
      await page.getByRole('button', { name: 'Leave' }).click()
      await page.getByRole('button', { name: 'Leave now' }).click()
    }
    await expect(guest.getByRole('heading')).toHaveText('You no longer have access')
    await expect(owner.getByRole('region', { name: 'Members' }).getByRole('alert')).toContainText('owner')
    expect((await wireroom.api('GET W/members')).members).toMatchObject([{ role: 'owner' }])
  })

  await test.step('a page from another epoch stops, and offers its copy', async () => {
    const me = await wireroom.api('GET /api/me')
    me.workspaces[0].epoch = 'earlier'
    await owner.route('/api/me', (route) => route.fulfill({ json: me }))
    await owner.reload()
    await expect(owner.getByRole('heading')).toHaveText('This Workspace was restored from a backup')
    const download = owner.waitForEvent('download')
    await owner.getByRole('button', { name: 'Download this copy' }).click()
    expect((await download).suggestedFilename()).toBe('Shop.json')
  })
})
