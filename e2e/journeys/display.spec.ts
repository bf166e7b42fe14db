// The page's terminal by itself, for an order of events that a whole page meets only by chance.
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { build } from 'esbuild'
import { repository } from '../support/wireroom.ts'

declare const bundled: typeof import('../../apps/web/src/widgets/terminal/display.ts')

test('a terminal that is closed while a paint waits in its queue is left alone', async ({ page }) => {
  const { outputFiles } = await build({
    entryPoints: [join(repository, 'apps/web/src/widgets/terminal/display.ts')],
    bundle: true,
    write: false,
    globalName: 'bundled',
    loader: { '.module.css': 'empty' },
    logLevel: 'error',
  })
  await page.setContent('<main><div></div></main>')
  await page.addScriptTag({ content: outputFiles[0].text })

  const paint = (closing: boolean) =>
    page.evaluate(async (closing) => {
      const display = new bundled.Display(document.querySelector('main'), document.querySelector('div'))
      let announced = false
      display.events.addEventListener('scrollback', () => {
        announced = true
      })
      if (closing) display.terminal.write('', () => display.dispose())
      const shown = display.show({ type: 'paint', offset: 0, data: 'Hi', partial: false, cols: 33, rows: 7 })
      await Promise.race([
        shown,
        new Promise((_, fail) => addEventListener('error', ({ error }) => fail(error))),
      ])
      return { cols: display.terminal.cols, announced }
    }, closing)

  expect(await paint(false)).toEqual({ cols: 33, announced: true })
  expect(await paint(true)).toEqual({ cols: 80, announced: false })
})
