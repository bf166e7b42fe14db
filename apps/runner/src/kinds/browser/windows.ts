// There is one page, so what would open beside it opens in it.
import type { Page } from 'playwright-core'

/** Runs in the page. A link or a form is then requested once, and a form keeps its method and its body. */
const retarget = `
  if (window === top)
    for (const type of ['click', 'submit'])
      addEventListener(type, (event) => {
        const opener = event.composedPath().find((each) => each.target === '_blank')
        if (opener) opener.target = '_self'
      }, true)`

/** A window that opens all the same, as by a script, is closed, and its address is passed to `open`. */
export async function keepToOnePage(page: Page, open: (address: string) => unknown): Promise<void> {
  page.context().on('page', async (popup) => {
    const address = popup.url()
    await popup.close().catch(() => {})
    if (/^https?:/.test(address)) open(address)
  })
  await page.addInitScript(retarget)
}
