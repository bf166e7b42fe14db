import type { Locator, Page } from '@playwright/test'
import { gridOf } from '@wireroom/protocol'
import { card, expect, goTo, test } from '../support/page.ts'

test.use({ start: { files: { '../home/.bashrc': `PS1='$ '`, 'check.sql': 'select 1;' } } })

const rowsOf = (terminal: Locator) => terminal.locator('.xterm-rows > div')
const row = (terminal: Locator, text: string | RegExp) =>
  rowsOf(terminal).filter({ hasText: typeof text === 'string' ? new RegExp(`^${text}\\s*$`) : text })

async function enter(page: Page, line: string): Promise<void> {
  await page.keyboard.insertText(line)
  await page.keyboard.press('Enter')
}

/** A point on the page, from a position on the grid counted in cells. */
async function pointAt(terminal: Locator, column: number, line: number): Promise<[number, number]> {
  const { cols, rows } = gridOf({ w: 680, h: 400 })
  const {
    x = 0,
    y = 0,
    width = 0,
    height = 0,
  } = (await terminal.locator('.xterm-screen').boundingBox()) ?? {}
  return [x + (column * width) / cols, y + (line * height) / rows]
}

test('two people and an agent share a Terminal', async ({ wireroom, people }) => {
  const ids = await wireroom.build({ Shell: 'terminal', Builder: 'agent' }, 'Builder - Shell')
  const page = await people.owner()
  const guest = await people.invite('editor', 'Guest')
  const [mine, theirs] = [await goTo(page, 'Shell'), await goTo(guest, 'Shell')]

  await test.step('one holds the keyboard, and another takes it with one click', async () => {
    await expect(row(mine, '\\$')).toBeVisible()
    await mine.locator('.xterm-screen').click()
    await page.keyboard.type('echo one')
    await expect(theirs.getByText('has the keyboard')).toBeVisible()
    await theirs.getByRole('button', { name: 'Take over' }).click()
    await expect(mine.getByText('Guest has the keyboard')).toBeVisible()
    await enter(guest, ' two')
    await expect(row(mine, 'one two')).toBeVisible()
    await guest.keyboard.press('Shift+Escape')
    await expect(mine.getByText('has the keyboard')).toBeHidden()
  })

  await test.step("an agent's line is marked, also after a reload", async () => {
    const agent = await wireroom.actAs(ids.Builder)
    await agent.call('terminal_run', { node: ids.Shell, command: 'echo https://example.test/built' })
    await expect(mine.locator('[data-typed-by="Builder"]')).toBeVisible()
    await guest.reload()
    await expect((await goTo(guest, 'Shell')).locator('[data-typed-by="Builder"]')).toBeVisible()
    await expect(row(theirs, 'one two')).toBeVisible()
    await guest.close()
  })

  await test.step('Shift+Enter, composed text and a long paste arrive whole, and run only on Enter', async () => {
    await page.keyboard.type('echo first')
    await page.keyboard.press('Shift+Enter')
    await page.keyboard.type('echo ')
    const cdp = await page.context().newCDPSession(page)
    for (const steps of ['ㅎ하한', 'ㄱ그글']) {
      for (const text of steps)
        await cdp.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 })
      await cdp.send('Input.insertText', { text: steps.slice(-1) })
      await expect(row(mine, new RegExp(`^echo .?${steps.slice(-1)}`))).toBeVisible()
    }
    await expect(row(mine, 'first')).toBeHidden()
    await page.keyboard.press('Enter')
    await expect(row(mine, 'first')).toBeVisible()
    await expect(row(mine, '한글')).toBeVisible()

    await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      `wc -l <<END\n${'line\n'.repeat(50)}END`,
    )
    await page.keyboard.press('ControlOrMeta+v')
    await expect(row(mine, /^END/)).toBeVisible()
    await page.keyboard.press('Enter')
    await expect(row(mine, '\\s*50')).toBeVisible()
  })

  await test.step('a pasted image becomes the path of a file', async () => {
    await page.keyboard.type('wc -c < ')
    await mine.locator('textarea').evaluate((field) => {
      const clipboardData = new DataTransfer()
      clipboardData.items.add(new File([new Uint8Array(1234)], 'image.png', { type: 'image/png' }))
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
    })
    await expect(mine.locator('.xterm-rows')).toContainText('.png')
    await page.keyboard.press('Enter')
    await expect(row(mine, '\\s*1234')).toBeVisible()
  })

  await test.step('selection takes the right cells at any zoom', async () => {
    await enter(page, `clear; for n in {10..29}; do printf "r$n-c%02d " {0..9}; echo; done`)
    await expect(row(mine, /^r29/)).toBeVisible()
    const width = async () => (await mine.boundingBox())?.width ?? 0
    for (const zoom of [0.55, 1.8]) {
      await page.mouse.move(...(await pointAt(mine, 40, 10)))
      await page.keyboard.down('Control')
      const direction = Math.sign((await width()) - 680 * zoom)
      while (Math.sign((await width()) - 680 * zoom) === direction) await page.mouse.wheel(0, 5 * direction)
      await page.keyboard.up('Control')
      await mine.locator('.xterm-screen').hover()

      await page.mouse.move(...(await pointAt(mine, 48.1, 12.5)))
      await page.mouse.down()
      await page.mouse.move(...(await pointAt(mine, 63.1, 12.5)), { steps: 3 })
      await page.mouse.up()
      await page.evaluate(() => navigator.clipboard.writeText(''))
      await page.keyboard.press('ControlOrMeta+c')
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('r22-c06 r22-c07')
    }
  })

  await test.step('search reaches scrollback that a fresh page had not fetched', async () => {
    await enter(page, 'echo needle-$((6 * 7)); seq 2000')
    await expect(row(mine, '2000')).toBeVisible()
    await page.reload()
    await expect(row(await goTo(page, 'Shell'), '2000')).toBeVisible()
    await mine.locator('.xterm-screen').click()
    await page.keyboard.press('ControlOrMeta+Shift+f')
    await mine.getByLabel('Find in terminal').fill('needle-42')
    await expect(row(mine, 'needle-42')).toBeVisible()
    await expect(mine.getByText('1 of 1')).toBeVisible()
    await page.keyboard.press('Escape')
  })

  await test.step('a new variable offers a restart, and a stopped Terminal offers Start', async () => {
    await wireroom.batch(
      { op: 'create', ref: 'file', kind: 'file', label: 'Check', config: { path: 'check.sql' } },
      { op: 'connect', a: '$file', b: ids.Shell, env: 'CHECK_SQL' },
    )
    const bar = mine.getByRole('status')
    await expect(bar).toContainText('Restart pending: $CHECK_SQL changed')
    await bar.getByRole('button', { name: 'Restart' }).click()
    await expect(bar).toBeHidden()
    await enter(page, 'cat "$CHECK_SQL"')
    await expect(row(mine, /^select 1;/)).toBeVisible()

    await mine.getByRole('button', { name: 'Stop' }).click()
    await expect(card(page, 'Shell')).toHaveAttribute('data-state', 'stopped')
    await bar.getByRole('button', { name: 'Start' }).click()
    await expect(card(page, 'Shell')).toHaveAttribute('data-state', 'idle')
  })
})
