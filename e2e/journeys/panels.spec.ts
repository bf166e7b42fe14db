import { accessibilityFaults } from '../support/axe.ts'
import { unseenFocus } from '../support/flaws.ts'
import { card, connectionErrors, expect, opened, openPanel, test } from '../support/page.ts'

test('a person reads the log and the manual, picks a theme, and sees the runner go', async ({
  wireroom,
  people,
}) => {
  const { Builder, Plan } = await wireroom.build({ Builder: 'agent', Plan: 'note' }, 'Builder - Plan')
  const agent = await wireroom.actAs(Builder)
  const desk = await people.owner({ colorScheme: 'dark' })
  await wireroom.invite('editor', 'Guest')

  await test.step('the activity log is live, marks refusals, and pages back', async () => {
    for (let line = 0; line < 55; line++) await agent.call('note_read', { node: Plan })
    const activity = await openPanel(desk, 'Activity')
    await expect(activity.getByRole('listitem').first()).toContainText('Plan')
    await agent.call('canvas_apply', { ops: [{ op: 'delete', node: Plan }] })
    await expect(activity.getByRole('listitem').first()).toContainText('Refused Only people delete a Node')
    await expect(activity).not.toContainText('joined as editor')
    await activity.getByRole('button', { name: 'Show older' }).click()
    await expect(activity).toContainText('Guest joined as editor')
    await expect(activity.getByRole('listitem')).toHaveCount((await wireroom.activity()).length)
  })

  await test.step('a reveal offers a jump, and takes no camera', async () => {
    const ops = [
      { op: 'place', node: Plan, box: { x: 9000, y: 9000 } },
      { op: 'reveal', node: Plan },
    ]
    await agent.call('canvas_apply', { ops })
    await desk.getByText('Builder points to Sticky Note "Plan"').hover()
    await expect(card(desk, 'Plan')).not.toBeInViewport()
    await desk.getByRole('button', { name: 'Jump to it' }).click()
    await expect(card(desk, 'Plan')).toBeInViewport()
  })

  await test.step('the manual is searched, and its links lead to its other pages', async () => {
    const manual = await openPanel(desk, 'Manual')
    await manual.getByRole('searchbox').fill('strikethrough')
    await manual.getByRole('button', { name: 'Sticky Notes › Writing one' }).click()
    await expect(manual.getByRole('heading', { name: 'Writing one' })).toBeInViewport()
    await manual.getByRole('link', { name: 'wires' }).click()
    await expect(manual.getByRole('heading', { level: 1 })).toContainText('Connections')
    expect(await accessibilityFaults(desk)).toEqual([])
    await manual.getByRole('button', { name: 'Back' }).click()
    await expect(manual.getByRole('heading', { level: 1 })).toHaveText('Sticky Notes')
    expect(await unseenFocus(desk)).toEqual([])
  })

  await test.step('the theme follows the system until a person picks one', async () => {
    await expect(desk.locator('html')).toHaveAttribute('data-theme', 'dark')
    await desk.emulateMedia({ colorScheme: 'light' })
    await expect(desk.locator('html')).toHaveAttribute('data-theme', 'light')
    await desk.getByRole('button', { name: 'Your account' }).click()
    await desk.getByRole('menuitem', { name: 'Dark theme' }).click()
    await desk.reload()
    await expect(desk.locator('html')).toHaveAttribute('data-theme', 'dark')
  })

  await test.step('a panel whose code did not arrive offers a reload, which waits for the server', async () => {
    people.tolerate(connectionErrors)
    people.tolerate(/ChunkLoadError/)
    await opened(desk)
    // As after an update, which leaves none of the old code on the server.
    await desk.route('**/_next/**', (route) => route.abort())
    await desk.route('/', (route) => route.abort(), { times: 1 })
    const manual = await openPanel(desk, 'Manual')
    await expect(manual).toContainText('This could not be loaded')
    await manual.getByRole('button', { name: 'Reload' }).click()
    await expect(desk.getByText('Wireroom still cannot be reached.')).toBeVisible()
    await desk.route(desk.url(), async (route) => {
      await desk.unroute('**/_next/**')
      await route.continue()
    })
    await Promise.all([desk.waitForEvent('load'), manual.getByRole('button', { name: 'Reload' }).click()])
    await expect((await openPanel(await opened(desk), 'Manual')).getByRole('searchbox')).toBeVisible()
  })

  await test.step('the page says when the runner is away', async () => {
    // `up` would start it again at once, so it is held until the page has been seen.
    const runner = wireroom.pidOf('runner')
    await wireroom.whilePaused('up', async () => {
      process.kill(runner, 'SIGKILL')
      await expect(desk.getByText('The runner is away.')).toBeVisible()
    })
    await expect(desk.getByText('The runner is away.')).toBeHidden()
  })
})
