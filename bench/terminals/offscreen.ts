// What twenty printing agents cost a page that is not showing their terminals, against one that is.
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium, expect as expectSoon } from '@playwright/test'
import { socketPaths } from '@wireroom/protocol'
import { wholeChromium } from '../../e2e/support/chromium.ts'
import { card, goTo } from '../../e2e/support/page.ts'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import type { Benchmark, Row } from '../support/measure.ts'

const agents = 20
const seconds = 5
/** For the last frames of the view before, which are still on their way. */
const settlingMs = 1000
const atMost = 0.01

const expect = expectSoon.configure({ timeout: 60_000 })

const printer = {
  provider: 'custom',
  command: process.execPath,
  args: ['-e', 'setInterval(() => console.log(Date.now(), "compiling ".repeat(4)), 100)'],
}

export const offscreen: Benchmark = async () => {
  const wireroom = await startWireroom()
  const browser = await chromium.launch(wholeChromium)
  try {
    await wireroom.batch(
      ...Array.from({ length: agents }, (_, n) => {
        const box = { x: (n % 5) * 520, y: Math.floor(n / 5) * 360, w: 480, h: 320 }
        return { op: 'create', kind: 'agent', label: `Agent ${n}`, box, config: printer }
      }),
    )
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce' })
    let received = 0
    page.on('websocket', (socket) => {
      if (new URL(socket.url()).pathname !== socketPaths.live(wireroom.workspace)) return
      socket.on('framereceived', ({ payload }) => {
        received += payload.length
      })
    })

    async function bytesPerSecond(terminalsShown: number): Promise<number> {
      const printing = page.locator('.xterm-rows', { hasText: 'compiling' })
      await expect(printing).toHaveCount(terminalsShown)
      await sleep(settlingMs)
      const [before, start] = [received, performance.now()]
      await sleep(seconds * 1000)
      return ((received - before) * 1000) / (performance.now() - start)
    }

    await page.goto(wireroom.signInUrl)
    const shown = await bytesPerSecond(agents)
    await page.getByRole('button', { name: 'Zoom out' }).click()
    const zoomedOut = await bytesPerSecond(0)
    await wireroom.batch({ op: 'create', kind: 'note', label: 'Elsewhere', box: { x: 20_000, y: 0 } })
    await expect(card(page, 'Elsewhere')).toBeAttached()
    await expect((await goTo(page, 'Elsewhere')).locator('[data-card-body]')).toBeVisible()
    const away = await bytesPerSecond(0)

    const row = (view: string, rate: number): Row => ({
      work: `Bytes to the page from ${agents} printing agents, ${view} against on screen`,
      ours: `${Math.round(rate)} B/s`,
      peer: `${Math.round(shown)} B/s`,
      ratio: rate / shown,
      target: `at most ${atMost}`,
      met: rate / shown <= atMost,
    })
    return [row('off screen', away), row('zoomed out', zoomedOut)]
  } finally {
    await browser.close()
    await wireroom.dispose()
  }
}
