import { setTimeout as sleep } from 'node:timers/promises'
import type { Page, Response } from 'playwright-core'

const steps = { back: 'goBack', forward: 'goForward', reload: 'reload' } as const
const options = { waitUntil: 'domcontentloaded' } as const

/** Resolves when the next document is parsed, and throws if it does not load. */
export async function travel(
  page: Page,
  to: URL | keyof typeof steps,
  triesLeft = 100,
): Promise<Response | null> {
  const aborter = new AbortController()
  const parsed = page.waitForEvent('domcontentloaded', { signal: aborter.signal }).catch(() => {})
  try {
    return await (to instanceof URL ? page.goto(to.href, options) : page[steps[to]](options))
  } catch (error) {
    // Between two documents Chromium takes no step, and did nothing.
    if (triesLeft > 0 && String(error).includes('Not attached to an active page'))
      return sleep(50).then(() => travel(page, to, triesLeft - 1))
    // Chromium's error page is still on its way, and would interrupt whatever came next.
    if (/net::ERR_(?!ABORTED)/.test(String(error))) await parsed
    throw error
  } finally {
    aborter.abort()
  }
}
