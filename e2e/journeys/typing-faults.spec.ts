// Two people type in one Specification while everything that can happen to it does. FUZZ_SEED fixes their keys and
// the order of the faults. Each 100 of FUZZ_RUNS are one round, in which every fault strikes once.
import * as fs from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { bool, create, int32, oneOf } from 'lib0/prng'
import { connectionErrors, expect, goTo, test } from '../support/page.ts'
import { editorOf, expectFileState, Typist } from '../support/typist.ts'

const seed = Number(process.env.FUZZ_SEED ?? 1)
const rounds = Math.ceil(Number(process.env.FUZZ_RUNS ?? 100) / 100)

const steps = (from: number, count: number) =>
  Array.from({ length: count }, (_, line) => `- step ${from + line}\n`).join('')

test.use({
  start: { files: { 'plan.md': `# Plan\n${steps(0, 1000)}- Owner:\n${steps(1000, 1000)}- Guest:` } },
})

test(`every key lands once, where it was typed (seed ${seed})`, async ({ wireroom, people }) => {
  test.setTimeout(rounds * 300_000)
  people.tolerate(connectionErrors)
  const dice = create(seed)
  await wireroom.build({ Plan: { kind: 'spec', path: 'plan.md' } })
  let path = 'plan.md'
  const file = () => join(wireroom.project, path)
  const read = () => fs.readFileSync(file(), 'utf8')
  /** The file as it would be had nobody typed. */
  let untyped = read()

  async function sitDown(page: Page, name: string) {
    const card = await goTo(page, 'Plan')
    await card.getByRole('tab', { name: 'Source' }).click()
    await expect(editorOf(card)).toBeFocused()
    await page.keyboard.press('Control+f')
    await card.getByRole('textbox', { name: 'Find' }).pressSequentially(`${name}:`)
    await page.keyboard.press('Enter')
    await page.keyboard.press('Escape')
    await expect(editorOf(card)).toBeFocused()
    await page.keyboard.press('ArrowRight')
    return card
  }
  const cards = [
    await sitDown(await people.owner(), 'Owner'),
    await sitDown(await people.invite('editor', 'Guest'), 'Guest'),
  ]
  const typists = cards.map((card, index) => new Typist(card, create(seed * 2 + index + 1)))
  const typeOn = () => {
    const count = int32(dice, 2, 8)
    return Promise.all(typists.map((typist) => typist.more(count)))
  }
  const everyoneSees = (text: string) => Promise.all(cards.map((card) => expect(card).toContainText(text)))

  /** What a program makes of the file as it is now. */
  function changed(edit: (text: string) => string): string {
    untyped = edit(untyped)
    return edit(read())
  }
  const addLine = (text: string) => text.replace('# Plan\n', '$&A line from a program\n')
  const toggleIndent = (text: string) => text.replace(/^( ?)- /gm, (_, indent) => (indent ? '- ' : ' - '))

  const faults: Record<string, () => unknown> = {
    'saved by rename'() {
      fs.writeFileSync(`${file()}.new`, changed(addLine))
      fs.renameSync(`${file()}.new`, file())
    },
    'indented in place': () => fs.writeFileSync(file(), changed(toggleIndent)),
    async 'emptied, and filled later'() {
      const text = changed(addLine)
      const output = fs.openSync(file(), 'w')
      await everyoneSees('Another program is writing')
      fs.writeSync(output, text)
      fs.closeSync(output)
    },
    async moved() {
      const from = file()
      path = path === 'plan.md' ? 'moved.md' : 'plan.md'
      fs.renameSync(from, file())
      await Promise.all(cards.map((card) => expect(card.getByTitle(path, { exact: true })).toBeVisible()))
    },
    async 'deleted and restored'() {
      const text = read()
      fs.rmSync(file())
      await everyoneSees('does not exist')
      fs.writeFileSync(file(), text)
    },
    async 'one person offline'() {
      const card = oneOf(dice, cards)
      await card.page().context().setOffline(true)
      await expectFileState(card, 'Offline, not saved')
      await typeOn()
      if (bool(dice)) await faults['indented in place']?.()
      await card.page().context().setOffline(false)
    },
    async 'runner killed'() {
      const runner = wireroom.pidOf('runner')
      await wireroom.whilePaused('up', async () => {
        process.kill(runner, 'SIGKILL')
        await everyoneSees('Offline, not saved')
        if (bool(dice)) await faults['saved by rename']?.()
      })
    },
    async restarted() {
      await (bool(dice) ? wireroom.crash() : wireroom.stop())
      await typeOn()
      await wireroom.start()
    },
  }

  try {
    for (let round = 0; round < rounds; round++) {
      const left = Object.keys(faults)
      while (left.length > 0) {
        const [name = ''] = left.splice(int32(dice, 0, left.length - 1), 1)
        await test.step(name, async () => {
          await typeOn()
          await faults[name]?.()
          for (const card of cards) await expect(card.locator('[data-file-state]')).toHaveText(/^Sav/)
        })
      }
    }
    await typeOn()
  } finally {
    await Promise.all(typists.map((typist) => typist.stop()))
  }

  for (const card of cards) await expectFileState(card, 'Saved')
  const [owner, guest] = typists.map(({ text }) => text)
  expect(read()).toBe(untyped.replace('Owner:', `$&${owner}`).replace('Guest:', `$&${guest}`))
  expect((await wireroom.canvas()).nodes).toHaveLength(1)
})
