// What Wireroom is for, from end to end. Only the model is scripted.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { cliFolder } from '../support/agent-clis.ts'
import { test } from '../support/agent-page.ts'
import { chip, cut, setGuardrail, wire, zoomToFit } from '../support/canvas.ts'
import { needs } from '../support/needs.ts'
import {
  addNode,
  card,
  connectionErrors,
  expect,
  expectSaveState,
  goTo,
  join as joinAs,
  openPanel,
} from '../support/page.ts'

const idOf = async (node: Locator) => (await node.getAttribute('data-node-id')) ?? ''
const screenOf = async (page: Page, label: string) => (await goTo(page, label)).locator('.xterm-rows')

/** Types a prompt into the agent's own terminal UI. */
async function prompt(page: Page, text: string): Promise<void> {
  const builder = await goTo(page, 'Builder')
  await expect(builder.locator('[data-card-header]')).toContainText('Idle', { timeout: 60_000 })
  await builder.locator('.xterm-screen').click()
  await expect(builder.getByRole('textbox')).toBeFocused()
  await page.keyboard.type(text)
  await expect(builder.locator('.xterm-rows')).toContainText(text)
  await page.keyboard.press('Enter')
  await page.keyboard.press('Shift+Escape')
}

test('two people supervise Claude Code on a Canvas that outlives a crash', async ({ rig, people }) => {
  test.skip(!needs(join(cliFolder, 'claude')), 'It needs Claude Code.')
  test.setTimeout(360_000)
  people.tolerate(connectionErrors)
  const { wireroom, model } = rig
  const owner = await people.owner()
  const guest = await people.stranger()
  const everyone = [owner, guest]
  const everyoneSees = (label: string, text: string) =>
    Promise.all(everyone.map(async (page) => expect(await screenOf(page, label)).toContainText(text)))

  await test.step('a second person joins by invitation', async () => {
    await owner.getByRole('button', { name: 'Invite' }).click()
    const form = owner.getByRole('dialog', { name: 'Invite someone' })
    await form.getByRole('button', { name: 'Create link' }).click()
    await joinAs(guest, await form.getByLabel('Invitation link').inputValue(), 'Guest')
    await owner.keyboard.press('Escape')
  })

  const ids = await test.step('they add an agent, a Sticky Note and a Terminal, and wire them', async () => {
    const builder = await addNode(owner, 'Coding Agent', async (form) => {
      await form.getByRole('button', { name: 'Builder' }).click()
      await form.getByRole('button', { name: 'Add agent' }).click()
    })
    const agent = await idOf(builder)
    await expect(card(guest, 'Builder')).toBeAttached()
    const note = await idOf(await addNode(guest, 'Sticky Note'))
    const terminal = await idOf(await addNode(guest, 'Terminal'))
    await wire(owner, 'Builder', 'Sticky Note')
    await wire(guest, 'Builder', 'Terminal')
    await expect(chip(owner, 'Builder', 'Terminal')).toHaveText('execute')
    await Promise.all(everyone.map((page) => expectSaveState(page, 'saved')))
    return { agent, note, terminal }
  })
  const append = (text: string) => ({ call: 'note_write', input: { node: ids.note, text, mode: 'append' } })
  const run = (command: string) => ({ call: 'terminal_run', input: { node: ids.terminal, command } })

  await test.step('both watch it write the note and run a command', async () => {
    const script = model.on(
      'Get started',
      append('The agent was here.'),
      run('echo built-$((6 * 7)) | tee built.txt'),
      { say: 'The note is written and the build has run.' },
    )
    await prompt(owner, 'Get started')
    await everyoneSees('Builder', 'The note is written and the build has run.')
    await everyoneSees('Terminal', 'built-42')
    for (const page of everyone)
      await expect(await goTo(page, 'Sticky Note')).toContainText('The agent was here.')

    expect(script.requests[0]?.text).toContain('You build what the wired Specification')
    expect(script.requests[0]?.text).toContain(`Terminal "Terminal" (id ${ids.terminal}), wired to you`)
    expect(script.requests[2]?.results.at(-1)).toContain('"exitCode":0')
    expect(readFileSync(join(wireroom.project, 'built.txt'), 'utf8')).toBe('built-42\n')
  })

  await test.step('once editing is allowed, it builds a small graph in one batch', async () => {
    const ops = [
      { op: 'create', ref: 'spec', kind: 'spec', label: 'Roadmap', config: { body: 'Ship it.' } },
      { op: 'create', ref: 'tests', kind: 'terminal', label: 'Checks' },
      { op: 'connect', a: ids.agent, b: '$spec' },
      { op: 'connect', a: '$spec', b: '$tests', env: 'ROADMAP' },
    ]
    const batch = { call: 'canvas_apply', input: { ops } }
    const early = model.on('Lay out the work', batch, { say: 'I may not edit the Canvas.' })
    await prompt(owner, 'Lay out the work')
    await everyoneSees('Builder', 'I may not edit the Canvas.')
    expect(early.requests[1]?.results.at(-1)).toContain('editing_disabled')

    await card(guest, 'Builder').getByRole('button', { name: 'Settings' }).click()
    await guest.getByRole('switch', { name: 'Allow workspace editing' }).click()
    await guest.keyboard.press('Escape')
    await expectSaveState(guest, 'saved')
    model.on('You may now', batch, { say: 'The work is laid out.' })
    await prompt(guest, 'You may now')
    await everyoneSees('Builder', 'The work is laid out.')
    for (const page of everyone) {
      await zoomToFit(page)
      await expect(chip(page, 'Roadmap', 'Checks')).toContainText('ROADMAP')
      await expect(chip(page, 'Builder', 'Roadmap')).toBeAttached()
    }
  })

  await test.step('a Guardrail refuses it', async () => {
    await setGuardrail(owner, 'Builder', 'Sticky Note', true)
    await expectSaveState(owner, 'saved')
    const script = model.on('Add a line', append('Past the Guardrail.'), { say: 'A Guardrail stopped me.' })
    await prompt(owner, 'Add a line')
    await everyoneSees('Builder', 'A Guardrail stopped me.')
    expect(script.requests[0]?.text).toContain('Guardrail sticky_note_read_only')
    expect(script.requests[1]?.results.at(-1)).toContain('"code":"guardrail"')
    await expect(await goTo(guest, 'Sticky Note')).not.toContainText('Past the Guardrail.')
    await expect(await openPanel(guest, 'Activity')).toContainText('sticky_note_read_only')
  })

  await test.step('cutting a wire ends its call at once', async () => {
    const script = model.on(
      'Start the server',
      run('echo serving-$((1 + 1)); sleep 600'),
      run('echo again'),
      {
        say: 'I lost the Terminal.',
      },
    )
    await prompt(owner, 'Start the server')
    await expect(await screenOf(owner, 'Terminal')).toContainText('serving-2')
    await cut(owner, 'Builder', 'Terminal')
    await everyoneSees('Builder', 'I lost the Terminal.')
    const [inFlight, next] = script.requests[2]?.results.slice(-2) ?? []
    expect(inFlight).toContain('"code":"unreachable"')
    expect(next).toContain('"code":"unreachable"')
  })

  await test.step('after kill -9 and a restart, the Canvas is whole and the conversation goes on', async () => {
    const before = await wireroom.canvas()
    expect(before.nodes).toHaveLength(5)
    await wireroom.crash()
    await expectSaveState(guest, 'offline')
    await wireroom.start()
    expect(await wireroom.canvas()).toEqual(before)
    await owner.reload()
    await Promise.all(everyone.map((page) => expectSaveState(page, 'saved')))
    await expect(await goTo(owner, 'Sticky Note')).toContainText('The agent was here.')
    await everyoneSees('Terminal', 'built-42')

    const script = model.on('Where were we', append('After the crash.'), {
      say: 'The Guardrail still holds.',
    })
    await prompt(guest, 'Where were we')
    await everyoneSees('Builder', 'The Guardrail still holds.')
    expect(script.requests[0]?.prompts.join()).toContain('Get started')
    expect(script.requests[1]?.results.at(-1)).toContain('"code":"guardrail"')
  })
})
