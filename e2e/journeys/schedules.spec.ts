import { addNode, card, expect, goTo, openPanel, test } from '../support/page.ts'

test.use({ start: { files: { 'run-tests.sh': 'echo "1 test failed"; exit 1\n' } } })

test('a Schedule runs the tests each weekday, and its history shows what happened', async ({
  wireroom,
  people,
}) => {
  const page = await people.owner({ timezoneId: 'Europe/Berlin', locale: 'en-GB' })
  const schedule = await addNode(page, 'Schedule')
  const id = String(await schedule.getAttribute('data-node-id'))
  const stored = async () => (await wireroom.canvas()).nodes.find((node) => node.id === id)
  const next = schedule.getByRole('list', { name: 'Next occurrences' }).getByRole('listitem')
  const attempts = schedule.getByRole('list', { name: 'Attempts' }).getByRole('listitem')

  await test.step('it starts paused, and needs a target', async () => {
    await expect(schedule.getByText('Paused', { exact: true }).first()).toBeVisible()
    await schedule.getByRole('button', { name: 'Run now' }).click()
    await expect(page.getByText(/has no target/)).toBeVisible()
    await wireroom.batch(
      { op: 'create', ref: 'shell', kind: 'terminal', label: 'Shell' },
      { op: 'connect', a: id, b: '$shell' },
      { op: 'rename', node: id, label: 'Weekday tests' },
    )
  })

  await test.step('a preset and the cron field edit one expression, and mistakes name their cause', async () => {
    await schedule.getByLabel('Repeat').selectOption('Weekdays')
    await schedule.getByLabel('At', { exact: true }).fill('07:30')
    await expect(schedule.getByLabel('Cron')).toHaveValue('30 7 * * 1-5')
    await expect(next).toHaveText(Array(3).fill(/^(Mon|Tue|Wed|Thu|Fri).* 0?7:30 CES?T$/))

    await schedule.getByLabel('Cron').fill('30 25 * * 1-5')
    await schedule.getByLabel('Cron').press('Enter')
    await expect(schedule.getByRole('alert')).toContainText('hour')
    await expect(schedule.getByRole('button', { name: 'Resume' })).toBeDisabled()
    await expect.poll(stored).toMatchObject({ config: { cron: '30 7 * * 1-5', timeZone: 'Europe/Berlin' } })
    await schedule.getByLabel('Cron').fill('45 6 * * 1-5')
    await expect(schedule.getByLabel('At', { exact: true })).toHaveValue('06:45')
    await schedule.getByLabel('Time zone').fill('Europe/Atlantis')
    await expect(schedule.getByRole('alert')).toContainText('not a time zone')
    await schedule.getByLabel('Time zone').fill('Europe/Lisbon')
    await schedule.getByRole('button', { name: 'Resume' }).click()
    await expect
      .poll(stored)
      .toMatchObject({ config: { cron: '45 6 * * 1-5', timeZone: 'Europe/Lisbon', paused: false } })
    await expect(schedule.getByText('Active', { exact: true }).first()).toBeVisible()
    await schedule.getByLabel('Cron').fill('45 6 * *')
    await expect(schedule.getByRole('alert')).toContainText('the last valid rule runs')
    await expect(next.first()).toContainText('6:45')
    await schedule.getByLabel('Cron').fill('45 6 * * 1-5')
  })

  await test.step('a failure shows in the history and the inbox, until a run succeeds', async () => {
    await schedule.getByLabel('Command for Shell').fill('sh run-tests.sh')
    await schedule.getByRole('button', { name: 'Run now' }).click()
    await expect(attempts).toHaveText([/Failed.*exited with code 1/])
    await attempts.getByText('Output').click()
    await expect(attempts.getByText('1 test failed')).toBeVisible()
    const inbox = await openPanel(page, 'Inbox')
    await expect(inbox.getByText('1 test failed')).toBeVisible()

    wireroom.writeFile('run-tests.sh', 'echo "All tests passed"\n')
    await schedule.getByRole('button', { name: 'Run now' }).click()
    await expect(attempts).toHaveText([/Completed/, /Failed/])
    await expect(inbox.getByText('1 test failed')).toBeHidden()
  })

  await test.step('a viewer sees why it paused when its Terminal went, and can change nothing', async () => {
    const guest = await people.invite('viewer', 'Guest')
    const seen = await goTo(guest, 'Weekday tests')
    await wireroom.batch({ op: 'delete', node: await card(page, 'Shell').getAttribute('data-node-id') })
    await expect(seen.getByText('Paused. It lost its target.')).toBeVisible()
    await expect(seen.getByLabel('Cron')).toBeDisabled()
    await expect(seen.getByRole('button', { name: 'Run now' })).toBeHidden()
  })
})
