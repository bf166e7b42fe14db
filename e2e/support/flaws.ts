// What axe does not look for. Each check answers with one line for each flaw on the page as it stands.
import type { Page } from '@playwright/test'

const tabStops =
  ':is(a[href], button, input, select, textarea, summary, [tabindex]):not([tabindex="-1"], :disabled, [role=tablist], [role=toolbar]), [role=tab][aria-selected=true], [role=toolbar] button'

/**
 * Gives each tab stop the focus, as the keyboard would. Something on it or around it must then look different, and
 * a ring must not be cut off by a box that scrolls. An editor shows its caret instead.
 */
export async function unseenFocus(page: Page): Promise<string[]> {
  // A menu has no tab stops, and closes when it loses the focus.
  if (await page.getByRole('menu').isVisible()) return []
  const dialog = page.getByRole('dialog').last()
  const scope = (await dialog.count()) > 0 ? dialog : page.locator('body')
  // A browser draws no ring until a key has been pressed.
  await page.keyboard.press('Shift')
  return scope
    .locator(`:is(${tabStops}):not(.xterm *, .cm-content, .tl-watermark_SEE-LICENSE *):visible`)
    .evaluateAll((stops) => {
      const first = document.activeElement as HTMLElement
      const flaws = stops.flatMap((stop) => {
        const around = [stop, ...stop.children, stop.parentElement, stop.parentElement?.parentElement]
        const [blurred, focused] = (['blur', 'focus'] as const).map((change) => {
          stop[change]({ preventScroll: true })
          const styles = around.flatMap((element) =>
            element ? [null, '::before', '::after'].map((part) => getComputedStyle(element, part)) : [],
          )
          return styles.map((style) => [style.outlineStyle, style.boxShadow, style.borderColor]).join()
        })
        if (document.activeElement !== stop) return []
        const name = stop.outerHTML.slice(0, 160)
        if (blurred === focused) return stop.matches('[cmdk-input]') ? [] : [`no sign of focus: ${name}`]

        const { outlineStyle, outlineOffset } = getComputedStyle(stop)
        if (outlineStyle === 'none' || Number.parseFloat(outlineOffset) < 0) return []
        const box = stop.getBoundingClientRect()
        for (let outer = stop.parentElement; outer; outer = outer.parentElement) {
          if (getComputedStyle(outer).overflow === 'visible') continue
          const clip = outer.getBoundingClientRect()
          const sides = (['left', 'right', 'top', 'bottom'] as const).filter(
            (side) => Math.abs(box[side] - clip[side]) < 0.5,
          )
          if (sides.length > 1) return [`a focus ring is cut off: ${name}`]
        }
        return []
      })
      ;(document.activeElement as HTMLElement).blur()
      first.focus({ preventScroll: true })
      return flaws
    })
}

export function unwantedMotion(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    document
      .getAnimations()
      .filter(({ playState }) => playState === 'running' && matchMedia('(prefers-reduced-motion)').matches)
      .map(
        ({ effect }) =>
          `moves under reduced motion: ${(effect as KeyframeEffect).target?.outerHTML.slice(0, 160)}`,
      ),
  )
}

/** On a phone, a sheet may take the place of the whole Canvas, and its watermark goes with it. */
export function coveredWatermark(page: Page): Promise<string[]> {
  return page.locator('[role=dialog], [role=menu], aside').evaluateAll((layers) => {
    const mark = document.querySelector('.tl-watermark_SEE-LICENSE')?.getBoundingClientRect()
    return layers.flatMap((layer) => {
      const { left, right, top, bottom, width } = layer.getBoundingClientRect()
      const covers = mark && left < mark.right && right > mark.left && top < mark.bottom && bottom > mark.top
      return covers && width < innerWidth ? [`covers the watermark: ${layer.textContent.slice(0, 60)}`] : []
    })
  })
}
