import { AxeBuilder } from '@axe-core/playwright'
import type { Page } from '@playwright/test'

/** A program chooses the colours of its own screen, and the watermark is tldraw's. */
const notOurs = ['.xterm-rows', '.tl-watermark_SEE-LICENSE']

/** The serious and critical faults of accessibility on the page as it stands, one line for each element. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  // The other mode opens a second page for each check, only to reach into frames of other origins.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] })
  for (const selector of notOurs) axe.exclude(selector)
  const { violations } = await axe.analyze()
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any, all, none }) => {
        const [check] = [...any, ...all, ...none]
        return `${id}: ${check?.message} ${html.slice(0, 160)}`
      }),
    )
}
