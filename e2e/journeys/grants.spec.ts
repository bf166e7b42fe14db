import { chip, createAt, openChip, wire } from '../support/canvas.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { addNode, card, expect, expectSaveState, goTo, openPanel, test } from '../support/page.ts'

test.skip(!needs('bwrap'))

test("an owner's edits grant what they ask for, and a member is told what they may not do", async ({
  wireroom,
  people,
}) => {
  const { refs } = await wireroom.batch(
    createAt(0, 0, 'Builder', 'agent', { provider: 'external', sandbox: true }),
    createAt(1, 0, 'Conventions', 'note'),
    createAt(1, 1, 'Reviewer', 'agent', { provider: 'external' }),
    { op: 'connect', a: '$Builder', b: '$Conventions' },
    { op: 'connect', a: '$Reviewer', b: '$Conventions' },
  )
  const builder = await wireroom.actAs(refs.Builder)
  const live = await openLive(wireroom)
  const [owner, guest] = [await people.owner(), await people.invite('editor', 'Guest')]
  const node = await (await addNode(owner, 'Terminal')).getAttribute('data-node-id')
  const run = (command) => builder.finish(builder.call('terminal_run', { node, command }))
  const runsUnconfined = () => {
    const status = live.statuses.get(node)
    return status?.session?.phase === 'running' && status.sandbox === undefined
  }

  await test.step('a Terminal that an owner adds has no sandbox, also after a deletion is undone', async () => {
    await expect.poll(runsUnconfined).toBe(true)
    await card(owner, 'Terminal').getByRole('button', { name: 'Node menu' }).click()
    await owner.getByRole('menuitem', { name: 'Delete' }).click()
    await expect.poll(() => live.statuses.has(node)).toBe(false)
    await owner.keyboard.press('ControlOrMeta+z')
    await expect.poll(runsUnconfined).toBe(true)
    const terminal = await goTo(guest, 'Terminal')
    await expect(guest.getByRole('dialog')).toBeHidden()
    await expect(terminal.locator('.xterm-rows')).toContainText(/\S/)
    await terminal.locator('.xterm-screen').click()
    await expect(guest.getByText('ask an owner for machine access')).toBeVisible()
  })

  await test.step('a confined agent asks first, and only the owner can answer or turn that off', async () => {
    await wire(owner, 'Builder', 'Terminal')
    await expect(chip(guest, 'Builder', 'Terminal')).toHaveAccessibleName(/execute, asks first/)
    const asked = run('echo asked')
    const inbox = await openPanel(guest, 'Inbox')
    await expect(inbox.getByRole('button', { name: 'Approve' })).toBeDisabled()
    await expect(inbox).toContainText('Only someone with machine access can answer this.')
    await expect(
      (await openChip(guest, 'Builder', 'Terminal')).getByRole('switch', { name: 'Ask first' }),
    ).toBeDisabled()
    await (await openPanel(owner, 'Inbox')).getByRole('button', { name: 'Approve' }).click()
    expect((await asked).output).toContain('asked')

    const granted = owner.waitForResponse(/\/grants$/)
    await (await openChip(owner, 'Builder', 'Terminal')).getByRole('switch', { name: 'Ask first' }).click()
    await granted
    await owner.keyboard.press('Escape')
    expect((await run('echo unasked')).output).toContain('unasked')
  })

  await test.step('reach is ended at a note from the Access panel, and passed on again from its card', async () => {
    const send = async () => {
      await expectSaveState(owner, 'saved')
      return (await builder.call('message_send', { to: refs.Reviewer, text: 'Hello' })).error?.code
    }
    await goTo(owner, 'Builder')
    await (await openPanel(owner, 'Access')).getByRole('button', { name: 'Take away Reviewer' }).click()
    await owner.getByRole('button', { name: 'End reach at Conventions' }).click()
    await expect(card(guest, 'Conventions').getByText('Ends reach')).toBeAttached()
    expect(await send()).toBe('unreachable')
    await (await goTo(owner, 'Conventions')).getByRole('button', { name: 'Node menu' }).click()
    await owner.getByRole('menuitem', { name: 'End reach here' }).click()
    expect(await send()).toBeUndefined()
  })
  live.close()
})
